import semo_av
from scripts.build_reference import PAGE, options, public, reference
from semo_av.docstrings import described, sharing_options_with


def test_everything_public_is_described_with_each_of_its_options():
    assert [name for name, thing in public() if not described(thing)[0]] == []
    found = {name: set(described(thing)[1]) for name, thing in public()}
    assert found == {name: {option.name for option in options(thing)} for name, thing in public()}


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run python -m scripts.build_reference"


def test_completion_offers_the_functions_that_load_when_first_used():
    assert {"analyze", "evaluate", "save", "LiveSession"} <= set(dir(semo_av))


def test_a_shared_option_is_described_once():
    def first(rules, seed):
        """One.

        Args:
            rules: The rule set,
                by name.
            seed: Any number.
        """

    @sharing_options_with(first)
    def second(seed, rules):
        """Two.

        Args:
            seed: For the folds.
        """

    assert described(second) == ("Two.", {"seed": "For the folds.", "rules": "The rule set, by name."})
