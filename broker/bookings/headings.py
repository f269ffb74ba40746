"""What booking systems call each thing: as a column's heading, or as a label in an event."""

from broker.columns import LEFT_OUT, Vocabulary

DETAIL_HEADINGS = {
    "size": [
        "size", "party size", "covers", "guests", "pax", "people", "persons", "number of guests",
        "no of guests", "guest count", "number of people", "seats", "party",
    ],
    "part_size": ["adults", "children", "kids", "number of adults", "number of children"],
    "tables": ["tables", "table", "table number", "table numbers", "table no", "table name"],
    "mobile": [
        "mobile", "mobile number", "mobile phone", "cell", "cell phone", "phone", "phone number",
        "guest phone", "telephone", "tel", "contact number",
    ],
    "allergy": [
        "allergy", "allergies", "allergens", "dietary", "dietary restrictions", "food allergies",
        "dietary requirements", "diet",
    ],
    "occasion": ["occasion", "special occasion"],
    "notes": [
        "notes", "note", "visit notes", "reservation notes", "special requests", "guest requests",
        "requests", "comments", "comment", "message", "remarks", "tags", "description", "details",
    ],
}  # fmt: skip

COLUMNS = {
    "id": [
        "reservation id", "booking id", "confirmation number", "confirmation code", "confirmation",
        "booking reference", "reference", "ref", "reservation number", "booking number", "id",
    ],
    "first_name": ["first name", "guest first name", "given name"],
    "last_name": ["last name", "guest last name", "surname", "family name"],
    "name": [
        "name", "guest name", "full name", "customer name", "client name", "party name", "guest",
        "customer", "client", "diner",
    ],
    # "Booking date" comes last: beside any other date, it is the day on which they booked.
    "date": [
        "visit date", "arrival date", "dining date", "date of visit", "reservation date",
        "event date", "date", "date time", "date and time", "starts", "start", "start date",
        "starts at", "arrival", "when", "day", "booking date",
    ],
    "service_date": ["shift date", "service date", "business date", "business day", "night"],
    "time": [
        "visit time", "arrival time", "dining time", "reservation time", "time", "start time",
        "time slot", "booking time",
    ],
    "status": ["status", "reservation status", "booking status", "state"],
    "cancelled": [
        "cancelled", "canceled", "is cancelled", "is canceled", "cancelled at", "canceled at",
        "cancelled on", "canceled on", "cancellation date", "no show",
    ],
    **DETAIL_HEADINGS,
}  # fmt: skip
REQUIRED = [
    ["name", "last_name", "first_name"],
    ["size", "part_size"],
    ["date", "service_date", "time"],
]

ALLERGY_HEADING = r"allerg|alerg|dietary|intoleran|food restriction"
PHONE_HEADING = r"^(?!.*\b(type|label|country|code|ext|opt|consent)\b).*\b(mobile|cell|\w*phone)\b"
NOTES_HEADING = r"\b(notes?|requests?|comments?|messages?|remarks?|tags|preferences)\b"

BOOKINGS = Vocabulary(
    COLUMNS,
    REQUIRED,
    patterns={
        "allergy": ALLERGY_HEADING,
        "part_size": r"^how many (adults|children|kids)\b",
        "size": r"^how many (guests|people|persons|diners|in|of you|are|will)\b|\b(party|group) "
        r"size\b|^(total|number|no) (of |in )?(guests|people|persons|diners|covers|(your )?party)",
        "mobile": PHONE_HEADING,
        "occasion": r"\boccasion\b",
        "notes": NOTES_HEADING,
    },
    several=("part_size", "tables", "mobile", "allergy", "occasion", "notes", "cancelled"),
    labels={
        "name": "Name",
        "first_name": "First name",
        "last_name": "Last name",
        "size": "Party size",
        "part_size": "Adults or children, added up",
        "date": "Date",
        "service_date": "Date on which the night began",
        "time": "Time",
        "mobile": "Mobile",
        "allergy": "Allergy",
        "notes": "Notes",
        "occasion": "Occasion",
        "tables": "Table",
        "status": "Status",
        "cancelled": "Cancelled, if filled in",
        "id": "Booking id",
        LEFT_OUT: "Left out",
    },
)

EVENT_MEANINGS = (*DETAIL_HEADINGS, "name", "first_name", "last_name", "status", LEFT_OUT)
"""An event's start and id are the calendar's own."""
