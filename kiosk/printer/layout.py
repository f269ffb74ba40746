"""What a ticket looks like: a cook reads the table and the allergy from across the pass."""

from broker.messages.tickets import TicketJob, TicketKind
from broker.settings.printer import Profile
from kiosk.printer.paper import PROFILE, Line, columns

TABLE_SIZE = 3
LARGE_SIZE = 2


def lay_out(
    job: TicketJob, *, paper_mm: int, reprint: bool, profile: Profile = PROFILE
) -> list[Line]:
    rule = Line("-" * columns(paper_mm, profile=profile))
    lines = []
    if reprint:
        lines += [
            Line("** REPRINT **", LARGE_SIZE, bold=True, align="center"),
            Line("This may have printed before.", align="center"),
            Line(""),
        ]
    is_allergy = job.kind is TicketKind.ALLERGY
    lines.append(
        Line(
            job.heading, LARGE_SIZE, bold=True, reversed=is_allergy, align="center", red=is_allergy
        )
    )
    if job.tables:
        tables = f"TABLE {' + '.join(job.tables)}"
        lines += [Line(""), Line(tables, TABLE_SIZE, bold=True, align="center")]
    lines.append(rule)
    if job.large:
        lines += [Line(job.large, LARGE_SIZE, bold=True, red=is_allergy), rule]
    return lines + [Line(text) for text in job.lines]
