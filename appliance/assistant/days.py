"""A day, as the assistant says it."""

from datetime import date

from appliance.assistant.turn import Turn


def day_in_words(turn: Turn, day: date) -> str:
    days_ahead = (day - turn.today).days
    if days_ahead in (0, 1):
        return turn.words("tomorrow" if days_ahead else "today")
    return turn.words(
        "on_a_date",
        weekday=turn.words("weekday_names").split()[day.weekday()],
        month=turn.words("month_names").split()[day.month - 1],
        day=day.day,
    )
