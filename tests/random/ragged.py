"""Buffers of records that end with the last field which the kernel touches, short of a whole record."""

import grammar
from scope import VARYING, Value

INDICES = ["item", "item", "item", "total - 1 - item", "min((int)item + $slot, total - 1)", "$uint % total"]


def add_ragged(scope):
    rng, growth = scope.rng, scope.growth
    kind, length = rng.choice(grammar.TUPLES)
    fields, record = rng.randint(1, length), f"{kind}_x{length}"
    growth.demands["ragged"] = {"kind": kind, "length": length, "fields": fields}
    declared = rng.choice([record, record, kind])
    growth.parameters["ragged"] = f"global const {declared} *ragged"
    growth.parameters["out_ragged"] = f"global {declared} *out_ragged"

    def field(buffer, index, number):
        if declared == record:
            return f"{buffer}[{index}].{'abcdefgh'[number]}"
        as_record = f"((global {record} *){buffer})[{index}].{'abcdefgh'[number]}"
        return rng.choice([f"{buffer}[({index}) * {length} + {number}]", as_record])

    reads = [field("ragged", rng.choice(INDICES), number) for number in range(fields)]
    places = [field("out_ragged", "item", number) for number in range(fields)]
    scope.values += [Value(kind, text, VARYING, weight=8) for text in reads]
    scope.values += [Value(kind, text, writable=True, weight=3) for text in places]
    index, fold = rng.choice(INDICES[:-1]), "bits" if kind == "float" else "(uint)"
    terms = [f"{fold}({field('ragged', index, number)}) * {2 * number + 1}" for number in range(fields)]
    effects = [f"hash += {' + '.join(terms[rng.randrange(fields) :])};"] * 2
    effects.append("\n".join(f"{place} = {rng.choice([*reads, '$' + kind])};" for place in places))
    scope.effects += effects
    growth.first_makers.append(lambda scope: scope.statement(rng.choice(effects)))
