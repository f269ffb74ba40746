"""Which language a plain message is in."""

import re

from broker.messages.vocabulary import Language

ENGLISH = frozenset(
    """
    the we are is our my i am you your to for of and it in on at be can how what when with will
    please thanks thank table party people wait long there here this that have us yes not now
    """.split()  # noqa: SIM905
)
SPANISH = frozenset(
    """
    el la los las de del que en un una y por favor para con somos estamos vamos mesa gracias hola
    cuanto falta ya mi es esta estan personas quiero tiene tienen hay lista espera tarde nos si
    llegamos buenas noches camino ayuda salir cancelar cancela alergia alergico alergica hora barra
    puedo podemos llamo nombre mas soy tengo voy claro horario unirme sin alto noticias aqui
    quisiera queremos seremos ahora hoy manana se le lo pero muy persona minutos cuantos tiempo
    perdon disculpe tambien viene vienen nosotros mejor abren cierran puede pueden nada bien
    """.split()  # noqa: SIM905
)


def read_language(words: str) -> Language | None:
    """None when the message could be either, as "ok" or a name could."""
    tokens = re.findall(r"[a-z]+", words)
    lead = sum(t in SPANISH for t in tokens) - sum(t in ENGLISH for t in tokens)
    if lead == 0:
        return None
    return Language.SPANISH if lead > 0 else Language.ENGLISH
