"""What other systems call each thing in a guest list."""

from broker.bookings.headings import ALLERGY_HEADING, NOTES_HEADING, PHONE_HEADING
from broker.columns import LEFT_OUT, Vocabulary

COLUMNS = {
    "mobile": (
        *("mobile", "phone", "mobile number", "phone number", "mobile phone", "cell"),
        *("cell phone", "telephone", "tel", "móvil", "celular", "teléfono", "portable"),
        *("téléphone", "handy", "mobil", "telefon", "sms number"),
    ),
    "name": ("name", "guest", "guest name", "full name", "customer", "customer name", "nombre"),
    "first_name": ("first name", "given name", "first", "prénom", "vorname"),
    "last_name": ("last name", "surname", "family name", "last", "apellido", "nom", "nachname"),
    "vip": ("vip", "is vip"),
    "allergy": ("allergy", "allergies"),
    "notes": ("notes", "note", "guest notes", "comments", "notas", "notizen"),
    "preferred_server": ("preferred server", "server", "waiter"),
    "visits": ("visits", "visit count", "total visits", "visitas", "visites", "besuche"),
    "no_shows": ("no-shows", "no-show count"),
    "last_visit": ("last visit", "last visit date", "last visited", "última visita"),
    "opted_out": ("opted out", "opt out", "unsubscribed", "do not text", "do not contact", "dnc"),
    "may_text": ("ok to text", "can text", "may text", "allow texts", "allow sms"),
    "subscription": ("subscribed", "subscription status", "subscriber status", "opt in"),
}
REQUIRED = (("mobile",), ("name", "first_name", "last_name"))

_NOT_EMAIL = r"^(?!.*\b(e ?mail|newsletter|post)\b)"

GUESTS = Vocabulary(
    COLUMNS,
    REQUIRED,
    patterns={
        "allergy": ALLERGY_HEADING,
        "opted_out": _NOT_EMAIL + r".*\b(opt(ed)? ?out|unsubscrib|do not (text|sms)|no (sms|text))",
        "subscription": _NOT_EMAIL + r".*\b(subscri|opt(ed)? ?in\b|consent|(sms|text).* (status|"
        r"marketing)|accepts (sms|text))",
        "mobile": PHONE_HEADING,
        "notes": NOTES_HEADING,
    },
    several=("mobile", "allergy", "notes", "opted_out", "may_text", "subscription"),
    labels={
        "name": "Name",
        "first_name": "First name",
        "last_name": "Last name",
        "mobile": "Mobile",
        "allergy": "Allergy",
        "notes": "Notes",
        "vip": "VIP",
        "preferred_server": "Preferred server",
        "visits": "Visits",
        "no_shows": "No-shows",
        "last_visit": "Last visit",
        "opted_out": "Opted out: yes stops texts",
        "may_text": "May be texted: no stops texts",
        "subscription": "Subscription: unsubscribed stops texts",
        LEFT_OUT: "Left out",
    },
)
