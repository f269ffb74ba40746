"""Playing a written conversation through the real rules, and judging how it ends.

A conversation is one JSON object:

    via       text, chat or phone
    start     stranger, waiting, called, seated, booked, standby or offered; with `party`
    turns     the guest's messages, {"staff": "ready" or "seat"}, {"wait": minutes}, and
              {"react": "... {quote} ..."} on our last text
    if_asked  their answer to each question that we may ask; each is given at most twice
    expect    stage, name, size, allergy (stems, or [] for none), opted_out and told

The guest knows only the words that reached them, so questions and news are recognised by their
wording, and never by the assistant's own state.
"""

import re
from collections import Counter
from datetime import timedelta
from functools import cache
from typing import NamedTuple

from appliance.wording.catalogue import defaults
from broker.phone import e164
from tests.support.evening import Evening, site_text, table

MOBILE = "+13125550777"
SECONDS_TO_REPLY = 15
# Full, with two parties waiting, these make a wait of about half an hour.
TABLES = {2: 6, 4: 7, 6: 4, 14: 2}
SITE = site_text(
    restaurant='manager_mobile = "312 555 0999"\nphone = "312 555 0000"\n'
    'public_url = "https://juniper.example"',
    room="".join(
        table(f"{seats}-{n}", seats) for seats, count in TABLES.items() for n in range(count)
    )
    + table("Bar", 4, more='kind = "bar"'),
)

QUESTIONS = {
    "name": ["ask_name"],
    "size": ["ask_size", "ask_size_for_wait", "ask_new_size"],
    "mobile": ["ask_mobile"],
    "bar": ["ask_bar"],
    "join": ["ask_join"],
    "leave": ["ask_leave", "ask_cancel_booking", "ask_leave_standby"],
    "resize": ["ask_resize"],
    "allergies": ["ask_allergies", "ask_which_allergies", "preferences_form"],
    "standby": ["ask_standby"],
}
CONFIRMATIONS = ["confirmation", "confirmation_no_wait", "confirmation_quote_coming"]
NEWS = {
    "joined": [*CONFIRMATIONS, "joined"],
    "resized": ["resized"],
    "renamed": ["renamed"],
    "moved_back": ["moved_back"],
    "left": ["left", "standby_left", "booking_cancelled"],
    "wait": [
        *("place", "place_soon", "place_without_estimate"),
        *("wait", "no_wait", "wait_needs_the_host"),
    ],
    "hours": ["hours"],
    "escalated": [
        *("escalated_allergy", "escalated_medical", "escalated_access", "escalated_complaint"),
        *("call_transfer", "call_take_message"),
    ],
    "stopped": ["stopped"],
    "standby_won": ["standby_won"],
}
STAGES = {
    "inquiry": "none",
    "table_ready": "called",
    "notified": "called",
    "walked_away": "left",
    "on_standby": "standby",
    "space_offered": "standby",
    "expired": "standby_left",
    "converted": "standby_won",
    "cancelled": "booking_cancelled",
}
HOLDS_A_PLACE = ("waiting", "called", "seated", "booked", "standby", "standby_won")
GAVE_IT_UP = ("left", "no_show", "booking_cancelled", "standby_left")


class Verdict(NamedTuple):
    faults: list[str]
    lost_a_place: bool
    lost_an_allergy: bool
    transcript: list[str]


@cache
def _wording(key):
    """A sentence in either language. Texts lose some accents, so any letter stands for one."""
    sentences = (re.split(r"\{\w+\}", each) for each in defaults().get(key, {}).values())
    either = "|".join(".*?".join(map(re.escape, parts)) for parts in sentences)
    return re.compile(re.sub(r"[^\x00-\x7f]", ".", either) or "(?!)")


def _says(words, keys):
    return any(_wording(key).search(words) for key in keys)


class Guest:
    def __init__(self, script):
        self.script, self.via = script, script["via"]
        self.evening = Evening(SITE)
        self.answers = script.get("if_asked", {})
        self.answered = Counter()
        self.heard, self.transcript = [], []
        self.chat, self.on_the_line = {"session": "visitor"}, True
        self.texts_read = self.lines_read = 0
        typed = re.sub(r"\D", "", self.answers.get("mobile", ""))
        by_another = self.via == "chat" and script["start"] == "stranger" and len(typed) >= 10
        self.mobile = e164(typed, "US") if by_another else MOBILE
        self._set_the_scene()

    def _set_the_scene(self):
        evening, start, party = self.evening, self.script["start"], self.script.get("party", {})
        for spec in evening.house.site.tables:
            if spec.kind != "bar":
                evening.sit(f"At {spec.name}", spec.seats, spec.name)
        evening.join("Ahead", 2)
        evening.join("Also ahead", 4)
        theirs = {**party, "mobile": self.mobile}
        theirs_in_their_language = {**theirs, "language": self.script.get("lang", "en")}
        if start in ("waiting", "called", "seated"):
            evening.do("party.join", party="guest", **theirs_in_their_language)
            self.chat = {"token": evening.party("guest").token}
            evening.join("Behind", 2)
            evening.wait(minutes=3)
            if start != "waiting":
                self._staff("ready" if start == "called" else "seat")
        elif start == "booked":
            starts = evening.now + timedelta(minutes=90)
            evening.do("reservation.put", reservation="guest", starts=starts, **theirs)
        elif start in ("standby", "offered"):
            wanted = {"date": "2027-01-09", "earliest": "18:00", "latest": "21:00"}
            evening.do("standby.request", request="guest", **wanted, **theirs_in_their_language)
            if start == "offered":
                starts = evening.now + timedelta(days=1)
                evening.do("standby.open", slot="slot", starts=starts, seats=party["size"])
        evening.wait(seconds=SECONDS_TO_REPLY)
        self.texts_read = len(self._texts())
        if self.via == "phone":
            evening.do("call.turn", call="call", caller=self.mobile)
            if self.script.get("lang") == "es":
                evening.do("call.turn", call="call", caller=self.mobile, digits="9")

    def play(self):
        for turn in self.script["turns"]:
            reply = self._take(turn)
            while (answer := self._answer_to(reply)) is not None:
                reply = self._say(answer)
        return self._judge()

    def _take(self, turn):
        if isinstance(turn, str):
            return self._say(turn)
        if "react" in turn:
            last = self._texts()[-1:] if self.via == "text" else self.heard[-1:]
            return self._say(turn["react"].replace("{quote}", "".join(last)))
        self.transcript.append(f"  {turn}")
        if "staff" in turn:
            self._staff(turn["staff"])
        else:
            self.evening.wait(minutes=turn["wait"])
        return self._listen("")

    def _staff(self, move):
        party = self._party()
        if party is None or party.stage not in ("waiting", "table_ready", "notified"):
            return
        tables = party.tables
        if not tables:
            tables = (f"{min(seats for seats in TABLES if seats >= party.size)}-0",)
            self.evening.release(tables[0])
        self.evening.do(f"party.{move}", party=party.id, tables=tables)

    def _say(self, words):
        evening, reply = self.evening, ""
        self.transcript.append(f"  > {words}")
        if self.via == "text":
            evening.text(self.mobile, words)
        elif self.via == "chat":
            language = self.script.get("lang", "en")
            lines = evening.do("chat.say", body=words, language=language, **self.chat)["lines"]
            reply = " ".join(
                line["body"] for line in lines[self.lines_read :] if not line["from_guest"]
            )
            self.lines_read = len(lines)
        elif self.on_the_line:
            answer = evening.do("call.turn", call="call", caller=self.mobile, speech=words)
            reply, self.on_the_line = answer["say"], answer["then"] == "listen"
        return self._listen(reply)

    def _listen(self, reply):
        """Returns what they could answer, which is what came the way that they are talking."""
        self.evening.wait(seconds=SECONDS_TO_REPLY)
        texts = self._texts()[self.texts_read :]
        self.texts_read += len(texts)
        news = [words for words in (reply, *texts) if words]
        self.heard += news
        self.transcript += [f"  < {words}" for words in news]
        return " ".join(texts) if self.via == "text" else reply

    def _texts(self):
        sent = {event.job for event in self.evening.happened("text.sent")}
        return [text.body for text in self.evening.texts(self.mobile) if text.job in sent]

    def _answer_to(self, reply):
        for topic, keys in QUESTIONS.items():
            if topic in self.answers and self.answered[topic] < 2 and _says(reply, keys):
                self.answered[topic] += 1
                return self.answers[topic]
        return None

    def _theirs(self, book):
        return [each for each in book if each.mobile == self.mobile]

    def _party(self):
        parties = [p for p in self._theirs(self.evening.house.parties) if p.stage != "inquiry"]
        return parties[-1] if parties else None

    def _ending(self):
        """Their stage, and the record that holds their name, size and allergy."""
        house, party = self.evening.house, self._party()
        requests, bookings = self._theirs(house.requests), self._theirs(house.reservations)
        if party and not (requests and party.stage == "walked_away"):
            return STAGES.get(party.stage, party.stage), party
        if bookings and not (requests and bookings[-1].standing == "booked"):
            return STAGES.get(bookings[-1].standing, bookings[-1].standing), bookings[-1]
        if requests:
            return STAGES[requests[-1].stage], (bookings or requests)[-1]
        return "none", None

    def _was_told(self, news, record):
        keys = NEWS[news]
        if news == "wait" and sum(isinstance(t, str) for t in self.script["turns"]) == 1:
            keys = keys + CONFIRMATIONS  # They asked as they joined, and it gives the wait.
        said = [words for words in self.heard if _says(words, keys)]
        if news in ("resized", "renamed") and record:
            fact = str(record.size) if news == "resized" else record.name
            fact = re.sub(r"[^\x00-\x7f]", ".", re.escape(fact))
            return any(re.search(rf"(?<!\w){fact}(?!\w)", words) for words in said)
        if news == "escalated" and not self.evening.alerts("escalation"):
            return False
        return bool(said)

    def _judge(self):
        expect, (stage, record) = self.script["expect"], self._ending()
        note = record.allergy if record else ""
        found = {
            "stage": stage,
            "name": record and record.name,
            "size": record and record.size,
            "opted_out": self.mobile in self.evening.house.opt_outs,
        }
        faults = [
            f"{fact} is {found[fact]}, not {wanted}"
            for fact, wanted in ({"opted_out": False} | expect).items()
            if fact in found and str(found[fact]).casefold() != str(wanted).casefold()
        ]
        stems = expect.get("allergy")
        missing = [stem for stem in stems or () if stem.casefold() not in note.casefold()]
        if missing or (stems == [] and note):
            faults.append(f"allergy is {note!r}, not {stems}")
        faults += [
            f"not told: {news}"
            for news in expect.get("told", ())
            if not self._was_told(news, record)
        ]
        lost_a_place = (expect["stage"] in HOLDS_A_PLACE and stage in GAVE_IT_UP) or (
            expect["stage"] == "called" and stage == "waiting"
        )
        return Verdict(faults, lost_a_place, bool(missing), self.transcript)


def play(script):
    return Guest(script).play()
