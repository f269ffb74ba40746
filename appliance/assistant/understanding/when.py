"""Dates, clock times and durations: read for standby, and hidden from the search for a size."""

import re
from datetime import date, time, timedelta
from functools import partial

_MONTHS = (
    "jan(?:uary)?|enero", "feb(?:ruary)?|febrero", "mar(?:ch)?|marzo", "apr(?:il)?|abril",
    "may|mayo", "june?|junio", "july?|julio", "aug(?:ust)?|agosto", "sept?(?:ember)?|septiembre",
    "oct(?:ober)?|octubre", "nov(?:ember)?|noviembre", "dec(?:ember)?|diciembre",
)  # fmt: skip
# "sat" and "sun" are words too, so they count only where a day would stand.
_SHORT_DAY = r"(?:^|(?<=on )|(?<=this )|(?<=next )|(?<=for )|(?<=about )|(?<=open ))"
_NO_VERB = r"(?<!\bwe )(?<!\bi )(?<!\bg[eo]t )(?<!were |been |just )(?<!was |are )(?<!\bbe )"
_THEN_A_TIME = r"(?=\.?,? (?:(?:at |@ ?|around |for )\d|\d\d?(?::| ?pm)|night|evening|lunch))"
_WEEKDAYS = (
    "mon(?:days?)?|lunes", "tues?(?:days?)?|martes",
    "wed(?! (?:like|love|prefer|be|take|rather|need|want|have|really|just))"
    "|weds|wednesdays?|miercoles",
    "thu(?:rs?)?(?:days?)?|jueves", "fri(?:days?)?|viernes",
    f"saturdays?|sabados?|{_SHORT_DAY}sat|{_NO_VERB}sat{_THEN_A_TIME}",
    f"sundays?|domingos?|{_SHORT_DAY}sun|sun{_THEN_A_TIME}",
)  # fmt: skip
_MONTH = "|".join(_MONTHS)
_NOT_HEADS = r"(?! ?(?:people|persons?|personas|guests|adults|of us))"
_ORDINAL = r"(?:st|nd|rd|th)"

_MONTH_DAY = re.compile(
    rf"\b(?P<month>{_MONTH})\b\.? (?:the )?(?P<day>\d\d?){_ORDINAL}?\b(?!:| ?[ap]m){_NOT_HEADS}"
)
_DAY_MONTH = re.compile(
    rf"\b(?P<day>\d\d?){_ORDINAL}? (?:of |de )?(?P<month>{_MONTH})\b(?! (?:i|we|be)\b)"
)
_YEAR_FIRST = re.compile(r"\b(\d{4})[/.-](\d\d?)[/.-](\d\d?)\b")
_SLASHED = re.compile(rf"\b(\d\d?)/(\d\d?)(?:/(\d{{4}}|\d\d))?\b{_NOT_HEADS}")
_DAY_OF_MONTH = re.compile(rf"\b(?:the (\d\d?){_ORDINAL}\b(?! in line)|el (?:dia )?(\d\d?)\b)")
_DAYS_AHEAD = re.compile(r"\b(?:in|en) (\d\d?|a|una?) (day|dia|week|semana)|\b(\d\d?) (day)s from")
_NAMED_DAYS = (
    (re.compile(r"\b(?:day after tomorrow|pasado manana)\b"), 2),
    (re.compile(r"\b(?:tomm?orr?ow|(?<!la )manana)\b"), 1),
)
_WEEKEND = re.compile(r"\b(?:weekends?|fin(?:es)? de semana|finde)\b")
_HOLIDAYS = (
    (r"new years? eve|nye|noche ?vieja|fin de ano|vispera de ano nuevo", 12, 31),
    (r"new years?|ano nuevo", 1, 1),
    (r"(?:christmas|xmas) eve|noche ?buena", 12, 24),
    (r"christmas|xmas|navidad", 12, 25),
    (r"valentines?|san valentin|dia del amor", 2, 14),
    (r"halloween", 10, 31),
    (r"st\.? pat(?:rick|ty)s", 3, 17),
    (r"fourth of july", 7, 4),
    (r"dia de (?:los )?reyes", 1, 6),
)
_TODAY = re.compile(r"\b(?:today|tonight|this evening|hoy|esta noche)\b")

_CLOCK = r"(\d\d?)(?:[:.h ]?([0-5]\d))? ?(am|pm)?"
_RANGE = re.compile(
    rf"(?<![\d/:])\b{_CLOCK} ?(?:-|to|till?|until|and|or|y|a) ?(?:las )?{_CLOCK}\b{_NOT_HEADS}"
)
_ONE_TIME = re.compile(rf"\b{_CLOCK}(?:ish)?\b{_NOT_HEADS}")
_FRACTIONS = (
    (r"half (?:past )?(\d\d?)|(\d\d?) y (?:media|30)", 30),
    (r"(?:quarter (?:past|after)|15 past) (\d\d?)|(\d\d?) y (?:cuarto|(?<!1[2-4] y )15)", 15),
    (r"(?:quarter (?:to|till?|before)|cuarto para las?) (\d\d?)|(\d\d?) menos (?:cuarto|15)", -15),
    (r"(\d\d?) y 45", 45),
)
_TIME_LEAD = re.compile(
    r"(?:\b(?:at|around|by|between|from|after|before|las?|entre)|@) ?(?:about )?$"
)
_BEFORE_A_SIZE = ("for ", "of ", "we will be ", "we are ", "para ", "somos ", "seremos ")
_MEALS = (
    (re.compile(r"\b(?:noon|midday|mediodia)\b"), (time(12), time(12))),
    (re.compile(r"\b(?:lunch(?:time)?|almuerzo|almorzar)\b"), (time(11), time(14, 30))),
    (re.compile(r"\b(?:dinner|evening|night|cenar?|noche)\b"), (time(17), time(22))),
    (re.compile(r"\b(?:any ?time|whenever|cualquier hora)\b"), (time(0), time(23, 59))),
)
# Nobody books dinner for seven in the morning: a bare hour below this one is after noon.
_FIRST_MORNING_HOUR = 11
A_FEW_MINUTES = 3

_UNITS = "m|mins?|minutes?|minutos?|mns?|h|hrs?|hours?|horas?|secs?|seconds?|segundos?"
_AN_AMOUNT = r"(?:\d+ ?(?:-|to|or) ?)?\d+(?:\.\d)?[ -]?(?:more |extra |ish )?"
_AT = r"(?:\b(?:at|by|until|till?|after|before|las)|@) ?(?:about |around |like )?"
_MASKS = [
    (re.compile(pattern), f" {mask} ")
    for pattern, mask in (
        (_YEAR_FIRST.pattern, "_date"),
        (r"\b\d\d?[.-]\d\d?[.-](?:\d{4}|\d\d)\b", "_date"),
        (r"(?:\+\d{1,3}[ .-]?)?\(?\b(?:1[ .-])?\d{3}\)?[ .-]?\d{3}[ .-]?\d{4}\b", "_phone"),
        (r"\+\d[\d -]{7,}\d|\b\d{3}[ .-]\d{4}\b|\b\d{5,}(?: \d{3,})*|(?:\b\d ){6,}\d\b", "_phone"),
        (_SLASHED.pattern, "_date"),
        (rf"\b\d\d?{_ORDINAL} (?:of )?(?:{_MONTH})\b", "_date"),
        (_MONTH_DAY.pattern, "_date"),
        (_DAY_MONTH.pattern, "_date"),
        (rf"\b\d+{_ORDINAL}\b", "_nth"),
        (r"\b\d+ (?:more )?(?:day|\w*days|weeks?|months?(?! old)|dias?|semanas?)\b", "_date"),
        (rf"\b{_AN_AMOUNT}(?:{_UNITS})\b", "_mins"),
        (r"\b(?:half|quarter)(?: (?:past|to|after|before|till?|of))? \d\d?(?: ?[ap]m)?\b", "_time"),
        (r"\b(?:10|15|20|25|30|45) (?:past|after|to|before) \d\d? ?[ap]m", "_time"),
        (r"\b\d\d? (?:past|after|till?) \d\d?\b(?![:.]\d| ?[ap]m)", "_time"),
        (r"\b\d\d?[:.;h]\d\d(?: ?[ap]m?\b|ish)?", "_time"),
        (rf"\b(?:1[0-2]|0?[1-9]) (?:00|15|30|45)(?: ?[ap]m)?\b{_NOT_HEADS}", "_time"),
        (r"\b\d{1,4} ?(?:[ap]m|o ?clock|noon|midnight|sharp)\b", "_time"),
        (r"\b\d\d? (?:in the|this|de la) (?:morning|afternoon|evening|tarde|noche)\b", "_time"),
        (rf"\b\d\d?[ -]?ish\b{_NOT_HEADS}", "_time"),
        (rf"{_AT}\d\d?\b{_NOT_HEADS}", "at _time"),
        (rf"(?:(?<=time to )|(?<=time is )|(?<=here for ))\d\d?\b{_NOT_HEADS}", "_time"),
        (rf"(?:(?<=push us to )|(?<=push it to ))\d\d?\b{_NOT_HEADS}", "_time"),
        (rf"(?:(?<=date to )|(?<=on )|(?<=to ))the \d\d?\b{_NOT_HEADS}", "_date"),
        (rf"(?<=we do )(?:[5-9]|1[01])\b(?! instead of){_NOT_HEADS}", "_time"),
        (r"\b\d{3,4}\b", "_number"),
    )
]  # fmt: skip


def without_times(words: str) -> str:
    """The message with each date, time, duration and phone number replaced by a placeholder."""
    for pattern, mask in _MASKS:
        words = pattern.sub(mask, words)
    return " ".join(words.split())


def read_day(words: str, today: date, *, month_first: bool) -> date | None:
    """The day a message names. Without a year it is the next such day; "tonight" comes last."""
    try:
        return _calendar_day(words, today, month_first) or _relative_day(words, today)
    except ValueError:  # the 31st of February
        return None


def read_days(words: str, today: date, *, month_first: bool) -> tuple[date, ...]:
    """Every day that a question about the hours names."""
    parts = re.split(r"\b(?:and|or|y|o)\b", words)
    days = {day for part in parts if (day := read_day(part, today, month_first=month_first))}
    if not days and _WEEKEND.search(words):
        sunday = today + timedelta(6 - today.weekday())
        if re.search(r"\bnext weekend|proximo fin", words) and today.weekday() >= 4:
            sunday += timedelta(7)
        days = {day for day in (sunday - timedelta(1), sunday) if day >= today}
    return tuple(sorted(days))


def starts_with_a_date(words: str) -> bool:
    """As "April 5" does, and "April, party of 5" does not."""
    return bool(_MONTH_DAY.match(re.sub(r"^(?:sun|sat|mon),? ", "", words)))


def read_minutes(words: str) -> int | None:
    """The longest while that a message names, as in "5 min late" or "about 15 behind"."""
    if re.search(r"\b(?:hours?|hrs?|horas?)\b", words):
        return 30 if re.search(r"\b(?:half|media)\b", words) else 60
    found = re.findall(r"(?<![:\d])(\d\d?) ?(?:more )?(?:m\b|min|late|behind)", words)
    found += re.findall(r"\b(?:there|here|over|llegamos|llego) (?:in|en) (\d\d?)\b(?!:)", words)
    a_moment = re.search(
        r"\b(?:a|couple(?: of)?|few|un|unos|par de) (?:more )?(?:mins?|minut\w+|secs?)\b", words
    )
    return max(map(int, found), default=A_FEW_MINUTES if a_moment else None)


def read_flexible_days(words: str) -> int:
    found = re.search(r"\b(\d|a) days? (?:either|each) (?:side|way)|\bflexible\b", words)
    return 0 if found is None else min(int(found[1]) if (found[1] or "").isdigit() else 1, 7)


def _calendar_day(words: str, today: date, month_first: bool) -> date | None:
    if found := _YEAR_FIRST.search(words):
        return date(*map(int, found.groups()))
    for name, month, day in _HOLIDAYS:
        if re.search(rf"(?<!happy )(?<!merry )(?<!feliz )\b(?:{name})\b", words):
            return _next(today, month, day)
    if found := _MONTH_DAY.search(words) or _DAY_MONTH.search(words):
        month = next(n for n, name in enumerate(_MONTHS, 1) if re.fullmatch(name, found["month"]))
        return _next(today, month, int(found["day"]))
    if found := _SLASHED.search(words):
        month, day = int(found[1]), int(found[2])
        if month > 12 or (not month_first and day <= 12):
            month, day = day, month
        if found[3]:
            return date(2000 + int(found[3]) % 100, month, day)
        return _next(today, month, day)
    if found := _DAY_OF_MONTH.search(words):
        day = int(found[1] or found[2])
        return _next(today, today.month if day >= today.day else today.month % 12 + 1, day)
    return None


def _next(today: date, month: int, day: int) -> date:
    return date(today.year + ((month, day) < (today.month, today.day)), month, day)


def _relative_day(words: str, today: date) -> date | None:
    for pattern, days in _NAMED_DAYS:
        if pattern.search(words):
            return today + timedelta(days)
    for weekday, name in enumerate(_WEEKDAYS):
        if re.search(rf"\b(?:{name})\b", words):
            days = (weekday - today.weekday()) % 7
            a_week_on = days == 0 and re.search(r"\b(?:next|proximo|que viene)\b", words)
            return today + timedelta(7 if a_week_on else days)
    if found := _DAYS_AHEAD.search(words):
        count, unit = found[1] or found[3], found[2] or found[4]
        days = 7 if unit in ("week", "semana") else 1
        return today + timedelta(days * (int(count) if count.isdigit() else 1))
    return today if _TODAY.search(words) else None


def read_window(words: str, *, asked: bool) -> tuple[time, time] | None:
    """The earliest and latest time named, equal for one time. A bare hour needs the question."""
    for pattern in (_YEAR_FIRST, _SLASHED, _MONTH_DAY, _DAY_MONTH, _DAY_OF_MONTH):
        words = pattern.sub("_date", words)
    words = re.sub(rf"\b\d+ ?(?:{_UNITS}|days?|weeks?)\b|\d{{3}}[ .-]\d{{4}}", "_", words)
    for fraction, minutes in _FRACTIONS:
        words = re.sub(rf"\b(?:{fraction})(?!\d){_NOT_HEADS}", partial(_in_digits, minutes), words)
    for found in _RANGE.finditer(words):
        earliest, latest = _clock(*found.groups()[:3]), _clock(*found.groups()[3:])
        if earliest and latest and earliest <= latest and _is_a_time(found, asked):
            return earliest, latest
    for found in _ONE_TIME.finditer(words):
        if (moment := _clock(*found.groups())) and _is_a_time(found, asked):
            before = words[: found.start()]
            if before.endswith(("after ", "despues de las ")):
                return moment, time(23, 59)
            return (time(0) if before.endswith(("before ", "antes de las ")) else moment), moment
    return next((window for pattern, window in _MEALS if pattern.search(words)), None)


def _in_digits(minutes: int, found: re.Match[str]) -> str:
    hour, minute = divmod(int(found[found.lastindex or 1]) * 60 + minutes, 60)
    return f"{hour or 12}:{minute}"


def _is_a_time(found: re.Match[str], asked: bool) -> bool:
    before = found.string[: found.start()]
    if re.search(r"[:.]\d|[ap]m|ish", found[0]) or _TIME_LEAD.search(before):
        return True
    return asked and not before.endswith(_BEFORE_A_SIZE)


def _clock(hour: str, minute: str | None, half: str | None) -> time | None:
    hours = int(hour)
    if hours > 23:
        return None
    if half == "am":
        hours %= 12
    elif hours < (12 if half else _FIRST_MORNING_HOUR):
        hours += 12
    return time(hours, int(minute or 0))
