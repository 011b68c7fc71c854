"""What code may use where it stands, and the growing of expressions from that."""

import re
from dataclasses import dataclass, field, replace
from itertools import count

import grammar
from tree import Node, block

# What a value may depend on. Only UNIFORM is a promise, which barriers rely on; the rest steers the mix.
UNIFORM, COLUMN, ROW, ASSIGNED, VARYING, ANY = 0, 1, 2, 4, 8, 15

FEW_ITEMS = 256  # the most in a launch of a kernel that demands `has_few_items`
HOLE = re.compile(r"\$(\w+)")


@dataclass(frozen=True)
class Value:
    """A variable, an element, a call: text with holes that gives a value of `kind`."""

    kind: str
    text: str
    depends: int = VARYING
    writable: bool = False
    weight: float = 1
    space: str = ""  # of the memory that it is or reads, where pointers may lead
    is_aliased: bool = False  # it may be the same element as another value

    @property
    def address_space(self):
        """Empty unless the value may be written through its address."""
        return self.space if self.writable else ""


@dataclass(frozen=True)
class Exit:
    """A jump out of something; all of a group must take it together if that holds a barrier."""

    text: str
    is_collective: bool = False


@dataclass
class Growth:
    """What all the scopes of one kernel share."""

    rng: object
    weights: dict  # of each maker of statements
    types: list  # of variables
    lengths: list  # in statements, to choose from
    levels: list  # of expressions, likewise
    parameters: dict  # the declarations of those that the kernel may use
    ids: list = field(default_factory=list)  # names that are declared where the body needs them
    first_makers: list = field(default_factory=list)  # each makes a statement at the start
    plain_makers: set = field(default_factory=set)  # of features, whose statements hold no others
    last_statement: str = "hashes[item] = hash;"
    demands: dict = field(default_factory=dict)  # on the launches
    choices: dict = field(default_factory=dict)  # that all of a feature's statements must keep to
    statements_left: int = 0
    numbers: object = field(default_factory=count)
    is_narrow: bool = False  # only bytes and shorts vary
    has_stray_barrier: bool = False  # work-items may return before it
    has_version_2: bool = False  # of OpenCL C


@dataclass
class Scope:
    growth: Growth
    values: list
    exits: list
    effects: list = field(default_factory=list)  # whole statements, with holes
    is_converged: bool = False  # the whole group gets here, so a barrier may stand here
    tile: str = ""  # the type of the group's shared array, while each work-item may write its own element
    dimensions: int = 0  # zero in a helper function
    is_awaited: bool = False  # other work-items may be waiting for this one
    depth: int = 0
    loops: int = 0

    @property
    def rng(self):
        return self.growth.rng

    def name(self, stem):
        return f"{stem}_{next(self.growth.numbers)}"

    def inner(self, values=(), **changes):
        """The scope of a nested block. Work-items may part there unless `is_converged` is passed."""
        defaults = {"is_converged": False, "depth": self.depth + 1, "effects": list(self.effects)}
        return replace(self, values=[*self.values, *values], **defaults | changes)

    def some_dependence(self):
        return self.rng.choices([ANY, ASSIGNED, COLUMN | ASSIGNED, ROW | ASSIGNED], [12, 4, 2, 1])[0]

    def pick(self, values):
        return self.rng.choices(values, [value.weight for value in values])[0]

    def expression(self, kind, depends, depth):
        rng = self.rng
        kind = rng.choice(grammar.FAMILIES.get(kind, [kind]))
        rules = grammar.RULES.get(kind)
        if rules and self.growth.is_narrow:
            rules = [rule.replace("$integer", "$narrow") for rule in rules if not re.search("float|long|int4", rule)]
        usable = [value for value in self.values if value.kind == kind and not value.depends & ~depends]
        if depth < -2:
            usable = [value for value in usable if "$" not in value.text]
        if rules and depth > 0 and rng.random() < (0.7 if usable else 0.9):
            text = rng.choice(rules)
        elif kind in grammar.BITS and depth >= 0 and rng.random() < 0.25:
            text = f"({kind})${rng.choice(['tiny', *(t for t in self.growth.types if t in grammar.BITS)])}"
        elif usable and rng.random() < {"bool": 0.6, "step": 0.6, "slot": 0.5}.get(kind, 0.9):
            text = self.pick(usable).text
        elif kind == "bool":
            text = rng.choice([f"($integer {rng.choice(grammar.COMPARISONS)} $tiny)", "(($integer & 1) == 0)"])
        elif kind in grammar.SCALARS and depth >= 0 and rng.random() < 0.6:
            text = f"({kind})$tiny"
        elif kind in ("slot", "step") and depth >= -1 and rng.random() < 0.4:
            text = "($tiny & 3)"
        else:
            text = grammar.constant(rng, kind)
        return self.node(kind, text, depends=depends, depth=depth - 1)

    def node(self, kind, *pieces, depends=ANY, depth=None, declares=()):
        """Joins nodes and text, growing an expression in each hole."""
        parts, children = [], []
        for piece in pieces:
            first = len(children)
            if isinstance(piece, Node):
                parts.append(first)
                children.append(piece)
                continue
            for position, word in enumerate(HOLE.split(piece)):
                if position % 2 == 0:
                    parts.append(word)
                elif word.isdigit():
                    parts.append(first + int(word))
                else:
                    parts.append(len(children))
                    levels = self.rng.choice(self.growth.levels) if depth is None else depth
                    children.append(self.expression(word, depends, levels))
        return Node(kind, tuple(parts), tuple(children), tuple(declares))

    def statement(self, *pieces, **options):
        return self.node("statement", *pieces, **options)

    def condition(self, depends=None):
        depends = self.some_dependence() if depends is None else depends
        return self.expression("bool", depends, self.rng.choice(self.growth.levels))

    def followed_by_use(self, statement, kind, *texts):
        """`statement`, and then others that make each of `texts` show in the result."""
        fold = {"float": "bits", "double": "(uint)bits64"}.get(kind, "(uint)")
        return block([statement, *(self.statement(f"hash = hash * 31 + {fold}({text});") for text in texts)])

    def place(self, kinds=None):
        """Something to assign to, as a value and as a node; (None, None) if there is nothing."""
        places = [value for value in self.values if value.writable and (not kinds or value.kind in kinds)]
        if not places:
            return None, None
        value = self.pick(places)
        return value, self.node("place", value.text, depends=self.some_dependence(), depth=0)


def with_parts(value):
    """`value`, and the components or fields that it has."""
    parts = {}
    if value.kind in grammar.VECTORS:
        element, width = grammar.VECTORS[value.kind]
        parts = dict.fromkeys("xyzw"[:width], element) | ({"zx": "float2"} if value.kind == "float4" else {})
    elif value.kind == "Record":
        parts = grammar.RECORD_FIELDS
    share = {"weight": value.weight / 2, "space": value.space if value.kind == "Record" else ""}
    return [value, *(replace(value, kind=kind, text=f"{value.text}.{name}", **share) for name, kind in parts.items())]
