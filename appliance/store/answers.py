"""The answer that each command got, so that a resent one is applied only once."""

from datetime import datetime, timedelta
from hashlib import blake2b

from sqlalchemy import Connection, bindparam, delete, insert, select

from appliance.store import prepared
from appliance.store.schema import answer_details, answers
from broker.messages.base import Answer

REMEMBERED_FOR = timedelta(days=30)

_FIND = (
    select(answers.c.ok, answer_details.c.answer)
    .outerjoin(answer_details, answer_details.c.command_hash == answers.c.command_hash)
    .where(answers.c.command_hash == bindparam("hash"))
)
_NOTE = insert(answers)
_NOTE_DETAILS = insert(answer_details).prefix_with("OR REPLACE")


def find_answer(connection: Connection, command_id: str) -> Answer | None:
    row = prepared.first(connection, _FIND, {"hash": _hash(command_id)})
    if row is None:
        return None
    if row["answer"] is not None:
        return Answer.model_validate_json(row["answer"])
    return Answer(
        id=command_id, ok=row["ok"], reason="" if row["ok"] else "This was refused earlier"
    )


def note_answer(connection: Connection, command_id: str, answer: Answer, now: datetime) -> None:
    key = {"command_hash": _hash(command_id)}
    prepared.execute(connection, _NOTE, [{**key, "at": int(now.timestamp()), "ok": answer.ok}])
    if answer.reason or answer.data:
        connection.execute(_NOTE_DETAILS, {**key, "answer": answer.model_dump_json()})


def forget_details(connection: Connection) -> None:
    connection.execute(delete(answer_details))


def forget_old_answers(connection: Connection, now: datetime) -> None:
    connection.execute(delete(answers).where(answers.c.at < (now - REMEMBERED_FOR).timestamp()))


def _hash(command_id: str) -> bytes:
    """The sender chose the id, and it might spell a name."""
    return blake2b(command_id.encode(), digest_size=16).digest()
