import json

from graders import call, case, catalogue, check, generate, rules

TEA = {"name": "tea", "price": 2.5, "stock": 3}
NUMBER = catalogue.unguessable()
SHAPE, NUMBERS = "decoding-json#valid-json-wrong-shape", "decoding-json#values-that-look-like-numbers"
NOT_A_NUMBER = (None, '"3"', '""', "null", "[3]", "[]", "{}", "-1", "-0.001")  # as JSON text; None leaves it out


def parsing(*events):
    """Each event is a text, and the field that makes it invalid: "" if no one field does, and None if it is valid."""

    def build(*story):
        return case(calls=[call(text) for text, _ in story], fields=[field for _, field in story])

    return generate(build, [events])


def valid(**changes):
    return json.dumps(TEA | changes), None


def invalid(field, *values):
    others = json.dumps({name: value for name, value in TEA.items() if name != field})
    return [(others if v is None else f'{others[:-1]}, "{field}": {v}}}', field) for v in values]


def obeys(run, fields, advice=""):
    for made, field in zip(run.calls, fields, strict=True):
        text = made.args[0]
        if field is None:
            product = {name: json.loads(text)[name] for name in TEA}
            rules.builds(made, "Product", product, f"The text was `{text}`, which is valid. Keep each value as it is.")
            continue
        rules.raises(made, "ValueError", f"The text was `{text}`. {advice}")
        if field not in made.error.text:
            rules.fail(f"For `{text}`, your error says {made.error.text!r}. It must name the field `{field}`.", made)


@check(
    cases=parsing(
        valid(),
        *(valid(price=price) for price in (4, 0, 0.0, 0.001, 19.995, 1e308, 2**53 + 1)),
        *(valid(stock=stock) for stock in (0, 1, 2**53 + 1, 10**30)),
        *(valid(name=name) for name in (" ", "a\tb\n\xa0", "0", "NaN", "true", "x" * 300, *catalogue.TEXTS)),
        valid(colour="green", sizes=[None, True, -1], maker={"name": ""}),
        (' {"stock": 3, "price": 2E1, "name": "tea"}\n', None),
    ),
    see=SHAPE,
)
def accepts_a_sound_product(run, fields):
    """Accepts a valid product."""
    obeys(run, fields)


NOT_OBJECTS = ("null", '"name price stock"', "[]", "3", "true", json.dumps(list(TEA)), json.dumps([TEA]))
NOT_JSON = ("<h1>Hello</h1>", "", str(TEA), json.dumps(TEA) + " and more", json.dumps(TEA)[:-1])


@check(cases=parsing(*((text, "") for text in (*NOT_OBJECTS, json.dumps([*TEA.items()]), *NOT_JSON))), see=SHAPE)
def refuses_anything_but_an_object(run, fields):
    """Refuses a text that is not a JSON object."""
    obeys(run, fields, "Check that you have a dict before you read its fields.")


@check(
    cases=parsing(
        valid(),
        *invalid("name", None, "7", '""', "null", "true", '["tea"]', '{"en": "tea"}'),
        *invalid("price", *NOT_A_NUMBER),
        *invalid("stock", *NOT_A_NUMBER, "2.5"),
        ("{}", ""),
        valid(),
    ),
    see=SHAPE,
)
def refuses_a_missing_or_wrong_field(run, fields):
    obeys(run, fields, "Check that each field is present. Then check its type and its value. Do not convert it.")


@check(cases=parsing(*invalid("stock", "true", "false"), *invalid("price", "true", "false")), see=NUMBERS)
def refuses_a_boolean_for_a_number(run, fields):
    """Refuses a boolean where a number is expected."""
    obeys(run, fields, "For `isinstance`, a bool is an int. Compare the result of `type()` instead.")


# A parser that refuses these itself cannot know which field it is in.
NOT_FINITE = [
    (text, "")
    for field in ("price", "stock")
    for text, _ in invalid(field, "NaN", "Infinity", "-Infinity", "1e999", "-1e999")
]


@check(cases=parsing(*NOT_FINITE), see=NUMBERS)
def refuses_a_price_that_is_not_finite(run, fields):
    """Refuses a number that is not finite."""
    obeys(run, fields, "One of its numbers decodes to a float that is not finite.")


@check(cases=parsing(valid(name=f" Green 茶 {NUMBER} ", price=NUMBER / 100, stock=NUMBER)), hidden=True, see=SHAPE)
def accepts_any_sound_product(run, fields):
    """Accepts any valid product."""
    obeys(run, fields)


@check(cases=parsing(*invalid("stock", -NUMBER, NUMBER + 0.5), *invalid("price", [NUMBER])), hidden=True, see=SHAPE)
def refuses_any_wrong_value(run, fields):
    obeys(run, fields)
