"""Standby as the board shows it."""

from appliance.house import House
from appliance.shift.deadlines import find_deadline
from appliance.shift.model import DeadlineKind
from appliance.standby.candidates import why_no_texts
from appliance.standby.model import ACTIVE, Offer, Request, Slot, SlotStage
from appliance.standby.timing import quiet_until, why_never_offered
from appliance.wording.catalogue import clock_time
from broker.messages.standby import OfferView, RequestView, SlotView, StandbyView

MAX_REQUESTS_SHOWN = 200


def standby_view(house: House) -> StandbyView:
    """Requests by day, soonest first; open slots, and won ones that are still to be entered."""
    requests = sorted(
        (each for each in house.requests if each.stage in ACTIVE),
        key=lambda each: (each.date, not each.pinned, each.asked_at),
    )
    slots = [
        slot
        for slot in sorted(house.slots, key=lambda slot: slot.starts)
        if slot.stage is SlotStage.OPEN or (slot.winner in house.requests and not slot.entered)
    ]
    return StandbyView(
        requests=tuple(_request_view(house, each) for each in requests[:MAX_REQUESTS_SHOWN]),
        slots=tuple(_slot_view(house, slot) for slot in slots),
    )


def _request_view(house: House, request: Request) -> RequestView:
    note = why_no_texts(house, request) or ("The last text failed" if request.text_failed else "")
    return RequestView.model_validate({**vars(request), "note": note})


def _slot_view(house: House, slot: Slot) -> SlotView:
    winner = house.requests.get(slot.winner)
    return SlotView(
        id=slot.id,
        starts=slot.starts,
        seats=slot.seats,
        tables=slot.tables,
        offers=tuple(_offer_view(house, offer) for offer in slot.live_offers),
        winner=_request_view(house, winner) if winner else None,
        status=_status(house, slot),
    )


def _offer_view(house: House, offer: Offer) -> OfferView:
    ends = find_deadline(house, DeadlineKind.OFFER_ENDS, offer.request)
    name = house.requests[offer.request].name
    return OfferView(request=offer.request, name=name, expires_at=ends.due if ends else None)


def _status(house: House, slot: Slot) -> str:
    if slot.winner:
        return "Won: enter the booking"
    if any(offer.yes_at for offer in slot.offers):
        return "Answered: checking who was first"
    if live := slot.live_offers:
        if not any(offer.sent_at for offer in live):
            held = f"{house.shift.link_cause}: the offer has not gone"
            return "Sending" if house.shift.link_up else held
        return (
            f"Offered to {len(live)}: first yes wins" if len(live) > 1 else "Offered to one guest"
        )
    if why := why_never_offered(house, slot):
        return why
    if morning := quiet_until(house, slot):
        return f"Quiet hours: offers start at {clock_time(house.site, morning)}"
    return "Everyone who fits has been asked" if slot.offers else "Nobody on standby fits yet"
