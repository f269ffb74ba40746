"""What a section's server is told about a party that has just sat down."""

from appliance.house import House
from appliance.shift.alerts import clear_alert, raise_alert
from appliance.waitlist.badges import history_line
from appliance.waitlist.model import Party
from broker.messages.kinds import AlertKind
from broker.messages.tables import TableRelease
from broker.messages.vocabulary import Audience, Stage


def section_of(house: House, party: Party) -> str | None:
    tables = party.tables or party.bar_seats
    spec = house.site.table.get(tables[0]) if tables else None
    return spec.section if spec else None


def brief_the_server(house: House, party: Party, only: tuple[str, ...] | None = None) -> None:
    notes = {
        AlertKind.ALLERGY: party.allergy and f"ALLERGY: {party.allergy}",
        AlertKind.OCCASION: party.occasion and f"Celebrating: {party.occasion}",
        AlertKind.REGULAR: history_line(house, party),
    }
    for kind, note in notes.items():
        if only is not None and kind not in only:
            continue
        clear_alert(house, kind, party.id)
        if note:
            raise_alert(
                house,
                Audience.SERVER,
                kind,
                f"Table {'+'.join(party.tables)}, {party.label}. {note}",
                party=party,
                section=section_of(house, party),
                urgent=kind == AlertKind.ALLERGY,
                true_while=(Stage.SEATED,),
            )


def prompt_a_release(house: House, party: Party, names: tuple[str, ...]) -> None:
    table = house.tables[names[0]]
    raise_alert(
        house,
        Audience.SERVER,
        AlertKind.PAID,
        f"Table {'+'.join(names)} has paid. Release it when it is reset.",
        party=party,
        section=house.site.table[table.id].section,
        actions={"Release": TableRelease(table=table.id, turn=table.turn)},
        true_while=(party.stage,),
    )
