import subprocess
import sys

import pytest

from appliance.assistant.allergy_words import allergy_words, new_allergy_words


@pytest.mark.parametrize(
    "text",
    [
        "Birthday. Severe nut allergy. Even traces",
        "one coeliac",
        "mi hija es alérgica al huevo",
        "No allergies. Except eggs",
        "ALG shrimp",
        "wheat intol",
        "APLV",
        "Nut-brown coat, no nuts",
        "Ella no tiene alergias, pero él sí",
        "Allergies: no shellfish",
        "Allergies: none. Wife cannot eat prawns",
        "Loves shellfish, but it doesn't love her",
        "Loves shellfish. Not any more",
        "Loves shellfish; wife does not",
        "Likes dairy free",
        "Loves shellfish, peanuts",
        "Shellfish",
    ],
)
def test_an_allergy_is_kept_word_for_word(text):
    assert allergy_words(text) == text


@pytest.mark.parametrize(
    "text",
    [
        *("", "Window seat, anniversary", "no allergies", "sin alergias", "Allergies: N/A"),
        *("Allergies: none\nOccasion: birthday", "Allergies?\nNo", "No allergies. Loves the fish"),
        *("nut-brown coat", "I'm wearing a peach top", "wine nut, regular", "no tiene alergias"),
        *("without allergies", "my wife is at the oyster bar"),
        *("Loves shellfish", "Regular. She loves the shellfish!", "Likes peanuts and sesame"),
    ],
)
def test_other_words_are_no_allergy(text):
    assert allergy_words(text) == ""


def test_a_liking_in_a_box_of_notes_counts_only_with_more_beside_it():
    assert new_allergy_words("", "Loves shellfish") == []
    assert "Loves shellfish" in new_allergy_words("", "Loves shellfish / but allergic")


def test_a_long_note_is_cut_to_the_sentences_that_matter():
    assert allergy_words("They like the window. " * 40 + "Sesame allergy.") == "Sesame allergy."


def test_it_loads_no_numpy():
    program = (
        "import sys; from appliance.assistant.allergy_words import allergy_words;"
        "assert allergy_words('nut allergy') and 'numpy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
