"""From an evaluated check to its terms."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from reason.kernel.explanation import Explanation
from reason.kernel.indexed import IndexedEvidence
from reason.kernel.language import date_parts
from reason.kernel.language.access import get, items_of
from reason.kernel.language.breakdown import Breakdown
from reason.kernel.language.cells import by_any_label, layout_of
from reason.kernel.language.columns import Column
from reason.kernel.language.comparison import attempt
from reason.kernel.language.documents import Document
from reason.kernel.language.numbers import split
from reason.kernel.language.syntax import Keys, Node
from reason.kernel.language.tables import Selection, Table
from reason.kernel.language.texts import text
from reason.kernel.language.undecided import Undecided
from reason.kernel.language.values import Value, names_of
from reason.kernel.sentences.meaning import arithmetic, breakdowns
from reason.kernel.sentences.meaning.conditions import conditions_of, constants
from reason.kernel.sentences.meaning.sources import alike_sources, has_twin, statement_of, vocabulary_of
from reason.kernel.sentences.meaning.terms import Condition, Contrast, Meaning, Term
from reason.kernel.sentences.meaning.vocabulary import Vocabulary, notation_for, number_in
from reason.kernel.sentences.text import lexicon
from reason.kernel.sentences.text.names import Notation, lone_name, source_name

Scope = Mapping[str, Term]

_SAID_ALIKE = {"pstdev": "stdev", "pvariance": "variance"}
_FIRST = Term("constant", Fraction(0))


def meaning_of(explanation: Explanation, evidence: IndexedEvidence) -> Meaning:
    reader = _TermReader(explanation, evidence)
    if type(explanation.value(explanation.tree)) is bool:
        reader.add_condition(explanation.tree)
    else:
        reader.meaning.roots.append(reader.term(explanation.tree, {}))
    for gap in (term for root in reader.meaning.roots for term in root.walk() if term.kind in arithmetic.GAPS):
        reader.meaning.contrasts.append(Contrast(gap.parts[0], gap.parts[1], gap))
    return reader.meaning


def whole_meaning_of(explanation: Explanation, evidence: IndexedEvidence) -> Meaning:
    """Of every condition in a check, and not only of those that decided it."""
    reader, parts = _TermReader(explanation, evidence), [explanation.tree]
    for part in parts:
        if part.operation.shown_as == "connective":
            parts += part.args
        elif type(explanation.value(part)) is bool:
            reader.add_condition(part)
        else:
            sides = part.args if part.operation.is_condition and part.op not in ("all", "any") else [part]
            reader.meaning.roots.extend(reader.term(side, {}) for side in sides)
    return reader.meaning


def _with_value(term: Term, value: Value) -> Term:
    if (number := number_in(value)) is None:
        term.value = None if type(value) is Undecided else value
        return term
    amount, unit = split(number)
    term.value = Fraction(amount) / term.factor
    if unit and term.kind not in arithmetic.GAPS:
        term.notation = notation_for(unit).over(term.notation)
    return term


def _is_pair(value: Value) -> bool:
    return isinstance(value, list) and len(value) == 2


def _key_and_value(item: Term) -> list[Term]:
    """What it means that an item of a breakdown equals a written pair."""
    assert item.pair
    (key, entry), (name, value) = item.pair, item.value
    field = key.fields[0] if len(key.fields) == 1 else None
    found = Condition(field, "==", *constants(key, field, name if isinstance(name, list) else [name]))
    entry.titles += found.names
    return [key.but(value=name, pair=None, findings=(found,)), _with_value(entry, value)]


class _TermReader:
    def __init__(self, explanation: Explanation, evidence: IndexedEvidence) -> None:
        self._explanation, self._evidence, self._value = explanation, evidence, explanation.value
        self._known: dict[Node, Term] = {}
        self.meaning = Meaning([], [], [])

    def add_condition(self, node: Node) -> None:
        """Add what a condition of the check establishes, whether it came out true or false."""
        holds, roots = self._value(node), self.meaning.roots
        if node.op == "path" and len(node.value) == 1 and node.value[0] in self._evidence.definitions:
            title = lone_name(node.value[0], "field")
            roots.append(Term("test", holds, findings=(Condition(title, negated=not holds),)))
            self.add_condition(self._evidence.definitions[node.value[0]])
        elif node.operation.shown_as == "connective":
            for arg in node.args:
                if node.op == "not" or self._value(arg) is holds:
                    self.add_condition(arg)
        elif node.op == "named":
            return
        elif node.op == "quote":
            self.meaning.quotes.extend([str(self._value(node.args[1]))] if holds else [])
            roots.extend([] if holds else [self._tested(node, holds)])
        elif node.operation.shown_as == "comparison" or node.op == "about":
            self._add_comparison(node, holds)
        elif node.op in ("all", "any"):
            roots.append(self.term(node, {}))
        else:
            roots.append(self._tested(node, holds))

    def _add_comparison(self, node: Node, holds: bool) -> None:
        if node.op == "==" and holds and (entries := self._entries(*node.args) or self._entries(*node.args[::-1])):
            self.meaning.roots.extend(entries)
            return
        sides = [self.term(arg, {}) for arg in node.args[:2]]
        computed = [side for side in sides if side.kind != "constant"]
        if node.op == "==" and holds and len(computed) == 1 and computed[0].pair and _is_pair(computed[0].value):
            self.meaning.roots.extend(_key_and_value(computed[0]))
        elif len(computed) == 2 and node.op not in ("in", "not in"):
            first, second = (side.parts[0] if side.kind == "scaled" else side for side in sides)
            self.meaning.contrasts.append(Contrast(first, second))
            self.meaning.roots.extend(sides)
        elif node.op == "==" and holds and len(computed) == 1 and computed[0].date_part and computed[0].parts:
            self.meaning.roots.append(self._tested(node, holds))
        elif len(computed) == 1 and type(computed[0].value) is Fraction and node.op not in ("is", "is not"):
            numbers = (side.value for side in sides if side.kind == "constant" and type(side.value) is Fraction)
            computed[0].bounds += tuple(number / computed[0].factor for number in numbers)
            self.meaning.roots.extend(computed)
        elif computed:
            self.meaning.roots.append(self._tested(node, holds))

    def _entries(self, node: Node, other: Node) -> list[Term]:
        """A breakdown that equals a written one gives a value for each key."""
        value, is_written = self._value(node), not any(part.op == "path" for part in other.walk())
        if not (isinstance(value, Breakdown) and is_written and (whole := self.term(node, {})).entry):
            return []
        return [_with_value(breakdowns.entry_for(whole, key), each) for key, each in value.entries()]

    def _tested(self, node: Node, holds: bool) -> Term:
        """The term that a test of text, truth or presence is about, with what was found of it."""
        terms = [self.term(arg, {}) for arg in node.args] if node.operation.is_condition else [self.term(node, {})]
        subject, *others = [term for term in terms if term.kind != "constant"] or [Term("test")]
        findings = tuple(conditions_of(node, lambda part: self.term(part, {}), negated=not holds))
        is_exhaustive = node.op == "==" and holds and subject.kind in ("rows", "sorted")
        return subject.but(findings=findings, parts=(*subject.parts, *others), is_exhaustive=is_exhaustive)

    def term(self, node: Node, scope: Scope) -> Term:
        if node.op == "const":
            constant = Term("constant", node.value)
            return constant if isinstance(node.value, str) else _with_value(constant, node.value)
        if node.op == "var":
            return scope.get(node.value) or Term("other")
        if node not in self._known:
            term = self._build(node, scope)
            self._known[node] = term if node.free or term.value is not None else _with_value(term, self._value(node))
        return self._known[node]

    def _build(self, node: Node, scope: Scope) -> Term:
        op, value = node.op, None if node.free else self._value(node)
        if op == "path":
            return self._path(node.value)
        if op == "each":
            return self._selection(node, scope)
        if op == "cell" and not node.free:
            return self._cell(*map(self._value, node.args))
        if op == "dict" and node.args[0].op == "each" and len(node.args[0].args[0].args) == 2:
            return self._dictionary(node.args[0], scope)
        if op == "if" and type(chosen := self._value(node.args[0])) is bool:
            return self.term(node.args[1 if chosen else 2], scope)
        if op in ("all", "any"):
            return self._quantified(node, scope)
        if op == "quoted":
            self.meaning.quotes.append(str(self._value(node.args[1])))
            return Term("other")
        args = [self.term(arg, scope) for arg in node.args]
        if op == "[]" and all(arg.kind == "constant" for arg in args):
            return Term("constant", [arg.value for arg in args])
        if (keyed := breakdowns.term_of(op, args)) is not None:
            return keyed
        if op in (".weekday", ".isoweekday") and args[0].fields:
            return args[0].but(value=None, date_part=op[1:])
        if op == "next":
            is_one = not node.free and len(items_of(self._value(node.args[0])).items) == 1
            kind = "read" if args[0].fields else "row"
            return args[0].but(value=None, kind=kind) if is_one else self._part([args[0], _FIRST], value)
        if op == "mode":
            return self._winner(breakdowns.by_count(args[0]).but(direction=1), value)
        if op == "correlation":
            return arithmetic.listed(args).but(kind=op, notation=Notation(), factor=Fraction(1))
        if op == "slice" and (top := self._top_of_ranking(node.args[0], args, scope)):
            return top
        if op in ("get", "slice", ".get"):
            return self._part(args[:2] if op == ".get" else args, value)
        if op.removesuffix(" by") in ("min", "max", "sorted"):
            return self._ranked(op, args, value)
        if op == "only":
            return args[0].but(value=None, kind="read" if args[0].fields else "row")
        if node.operation.keeps_meaning and args:
            is_literal = args[0].kind == "constant" and isinstance(args[0].value, list)
            return args[0] if is_literal else args[0].but(value=None)
        if op in ("len", "count"):
            kind = "distinct" if node.args[0].op == "set" else "count"
            if isinstance(self._value(node.args[0]), str):
                return Term("other", parts=(args[0],), labels=(lone_name("length", "label"),))
            return _collection(args[0]).but(kind=kind, value=None, notation=Notation(), factor=Fraction(1))
        if node.operation.said_as:
            return arithmetic.statistic(_SAID_ALIKE.get(op, op), _collection(args[0]), args[1:])
        return arithmetic.combined(op, args, value)

    def _path(self, keys: Keys) -> Term:
        if keys[0] in self._evidence.definitions:
            term = self.term(self._evidence.definitions[keys[0]], {}).but(definition=source_name(keys[0]))
            value = self._value(self._evidence.definitions[keys[0]])
        else:
            value = self._evidence.namespace.read_public(keys[:1])
            if isinstance(value, Table | list | dict):
                label = alike_sources(self._evidence).names.get(keys[0])
                term = self._container(
                    Term("row", labels=(label,) if label else (), titles=(source_name(keys[0]),)), value
                )
            else:
                term = Term("read", fields=(lone_name(keys[0], "field"),))
                term.fields[0].is_number = number_in(value) is not None
        for key in keys[1:]:
            value = attempt(get, value, key)
            term = self._key(term, key, value)
        return term if term.value is not None else _with_value(term, value)

    def _container(self, term: Term, value: Value) -> Term:
        vocabulary = vocabulary_of(value, self._evidence)
        subject = (source_name(value.subject),) if getattr(value, "subject", "") else ()
        return Term(
            "row" if isinstance(value, dict) else "rows",
            value,
            parts=(term,) if term.filters or term.is_picked or term.parts else (),
            labels=term.labels,
            titles=(*term.titles, *subject),
            definition=term.definition,
            vocabulary=vocabulary,
            rows=vocabulary.rows if vocabulary else None,
            notation=vocabulary.notation if vocabulary else Notation(),
        )

    def _key(self, record: Term, key: str, value: Value) -> Term:
        vocabulary = record.vocabulary
        if vocabulary is None:
            is_text = isinstance(record.value, Document)
            if is_text and isinstance(value, Table):
                return self._container(record, value)
            return record.but(kind="read", value=None, fields=() if is_text else (lone_name(key, "field"),))
        field = vocabulary.field(_spelt(key, vocabulary))
        if record.kind == "rows" and not isinstance(value, Table):
            return record.but(value=None, fields=(field,), notation=field.notation.over(record.notation))
        if isinstance(value, Table | list | dict):
            narrows = has_twin(record.value, field.key)
            labels, titles = ((field,), ()) if narrows else ((), (field,))
            inner = record.but(labels=record.labels + labels, titles=record.titles + titles)
            return self._container(inner, value)
        is_default = getattr(record.value, "main_key", None) == field.key
        term = record.but(kind="read", value=None, notation=field.notation.over(record.notation))
        if is_default:
            return term.but(titles=(*term.titles, field))
        if len(record.titles) > 1 and len(field.stems) == 1 and field.is_one_of(lexicon.SETTING_NAMES):
            field.is_generic = True
            return term.but(fields=(field,), labels=(*term.labels, record.titles[-1]))
        return term.but(fields=(field,))

    def _part(self, args: Sequence[Term], value: Value) -> Term:
        """`a[key]`, `a[position]` or `a[start:stop]`."""
        whole, key = args[0], args[1].value
        if args[1].kind != "constant":
            return Term("other", parts=tuple(args))
        if isinstance(key, str) and key in date_parts.PARTS and whole.kind == "read" and whole.fields:
            return whole.but(value=None, date_part=key)
        if key == "days" and whole.kind == "difference":
            return whole.but(value=None, notation=Notation(unit=lexicon.UNITS["day"]))
        if isinstance(key, str):
            return self._key(whole, key, value)
        if whole.kind == "sorted" and len(args) == 2:
            direction = whole.direction * (1 if key >= 0 else -1)
            return self._winner(whole.but(direction=direction, place=int(key + 1 if key >= 0 else -key)), value)
        if whole.kind == "sorted" and key in (..., 0) and type(args[2].value) is Fraction and args[2].value > 0:
            ranking = whole.but(kind="rank", value=None, place=int(args[2].value), is_top=True)
            return Term("rows", parts=(ranking,), vocabulary=whole.vocabulary, notation=whole.notation)
        if whole.kind not in ("rows", "sorted"):
            return whole.but(value=None)
        rows = whole.vocabulary.row(value) if whole.vocabulary else None
        if len(args) > 2 and whole.rows is not None:
            bounds = (None if arg.value is ... else int(arg.value) for arg in args[1:])
            rows = whole.rows.take(range(len(whole.rows))[slice(*bounds)])
        elif rows is None and whole.rows is not None and type(key) is Fraction and abs(key) < len(whole.rows):
            rows = whole.rows.take([int(key) % len(whole.rows)])
        is_cell = whole.fields or (rows is None and not isinstance(value, dict | None))
        kind = "rows" if len(args) > 2 else "read" if is_cell else "row"
        return whole.but(kind=kind, value=None, rows=rows, is_picked=True)

    def _top_of_ranking(self, node: Node, args: Sequence[Term], scope: Scope) -> Term | None:
        """`[r.name for r in sorted(...)][:2]` means the same as `[r.name for r in sorted(...)[:2]]`."""
        if node.op != "each" or len(node.value) > 1 or node.value[0].filters or not args[0].fields:
            return None
        ranking = self.term(node.value[0].source, scope)
        top = self._part([ranking, *args[1:]], None) if ranking.kind == "sorted" else None
        return top.but(fields=args[0].fields, notation=args[0].notation) if top and not top.is_picked else None

    def _loops(self, node: Node, outer: Scope) -> tuple[Scope, Term, list[Condition], list[Term]]:
        """The names in a comprehension, its last source, its filters, and its other sources."""
        scope, base, filters, others = dict(outer), Term("rows"), list[Condition](), list[Term]()
        for position, loop in enumerate(node.value):
            others += [base] if position else []
            base = self.term(loop.source, scope)
            scope[loop.variable] = breakdowns.item_of(base)
            for test in loop.filters:
                filters += conditions_of(test, lambda part: self.term(part, scope))
        return scope, base, filters, others

    def _dictionary(self, node: Node, outer: Scope) -> Term:
        scope, base, filters, others = self._loops(node, outer)
        key, entry = (self.term(part, scope) for part in node.args[0].args)
        parts = (*base.parts, *others, *(() if key.kind == "read" else (key,)))
        keys = base.but(kind="rows", value=None, fields=key.fields, date_part=key.date_part, parts=parts)
        return keys.but(filters=(*base.filters, *filters), entry=entry, view="keys", key=breakdowns.key_of(keys))

    def _selection(self, node: Node, outer: Scope) -> Term:
        scope, base, filters, others = self._loops(node, outer)
        item, selected = self.term(node.args[0], scope), None if node.free else self._value(node)
        rows = selected.origin if isinstance(selected, Selection) and not base.fields else None
        is_plain = item.kind in ("read", "row", "constant") and not item.filters
        narrowed = base.but(kind="rows", value=None, rows=rows, filters=(*base.filters, *filters))
        if node.args[0].operation.is_condition:
            findings = tuple(conditions_of(node.args[0], lambda part: self.term(part, scope)))
            return narrowed.but(findings=findings)
        parts = (*base.parts, *others, *(() if is_plain else (item,)))
        fields = item.fields if is_plain else ()
        narrowed = narrowed.but(date_part=item.date_part, entry=item.entry, pair=scope[node.value[-1].variable].pair)
        return narrowed.but(fields=fields, parts=parts, notation=item.notation, factor=item.factor)

    def _quantified(self, node: Node, scope: Scope) -> Term:
        return _collection(self.term(node.args[0], scope)).but(kind=node.op, value=None)

    def _ranked(self, op: str, args: Sequence[Term], value: Value) -> Term:
        by_key = op.endswith(" by")
        if op.startswith("sorted"):
            direction = 1 if args[1].value is True else -1
            return _collection(args[0]).but(kind="sorted", value=None, direction=direction, is_top=not by_key)
        items = _collection(args[0]) if len(args) == 1 else arithmetic.listed(args)
        return self._winner(items.but(direction=1 if op.startswith("max") else -1, is_top=not by_key), value)

    def _winner(self, ranking: Term, value: Value) -> Term:
        """What stands at one place of a ranking. Until here, `is_top` says that the ranked items are the keys."""
        is_key, vocabulary = ranking.is_top, ranking.vocabulary
        rank = ranking.but(kind="rank", value=None, is_top=False)
        if is_key:
            return rank.but(rows=_rows_with(ranking, value))
        rank.rows = vocabulary.row(value) if vocabulary else None
        if vocabulary and rank.rows is not None and len(rank.fields) == 1:
            _with_value(rank, vocabulary.cells(rank.rows, rank.fields[0]).at(0))
        kind = "read" if rank.rows is None and value is not None else "row"
        notation = vocabulary.notation if vocabulary else Notation()
        winner = Term(kind, parts=(rank,), vocabulary=vocabulary, rows=rank.rows, notation=notation)
        if ranking.key and kind == "read":
            winner = winner.but(fields=ranking.key.fields, date_part=ranking.key.date_part)
        # Of a key and its value, the value is what was ranked.
        return winner.but(pair=(winner, rank.but(pair=None))) if ranking.pair else winner

    def _cell(self, table: Value, row: Value, column: Value, section: Value = None) -> Term:
        if labelled := by_any_label(table, row, column, section):
            vocabulary = vocabulary_of(table, self._evidence)
            assert vocabulary
            names = (lone_name(text(row), "label"),)
            return self._key(Term("row", labels=names, vocabulary=vocabulary), labelled[1], None)
        layout = layout_of(table)
        statement = statement_of(layout, self._evidence)
        entry, index = layout.locate(text(row), text(column), None if section is None else text(section))
        label = statement.labels.name(layout.label_of(entry), layout.texts(entry.position)[0])
        heading = statement.headings.name(str(entry.block.headings[index]))
        under = statement.sections.name(entry.section)
        notation = label.notation.over(heading.notation)
        if "per share" in f"{label.text} {under.text} {heading.text}".lower():
            notation = notation.over(statement.notation._replace(scale=0))
        else:
            notation = notation.over(under.notation._replace(percent=False, rate=False)).over(statement.notation)
        labels, titles = ((label, heading), (under,)) if section is None else ((label, heading, under), ())
        return Term("read", labels=labels, titles=titles, statement=statement, notation=notation)


def _collection(term: Term) -> Term:
    is_rows = term.kind in ("rows", "sorted", "row", "read")
    return term if is_rows else Term("rows", parts=(term,), notation=term.notation)


def _spelt(key: str, vocabulary: Vocabulary) -> str:
    """A key as the evidence spells it."""
    rows = vocabulary.rows
    first = rows.at(0) if len(rows) else None
    names = rows.table.names if hasattr(rows, "table") else names_of(first) if isinstance(first, dict) else None
    found = attempt(names.find, key) if names else None
    return found if isinstance(found, str) else key


def _rows_with(ranking: Term, value: Value) -> Column | None:
    """The rows whose one measured cell is `value`."""
    if ranking.vocabulary is None or ranking.rows is None or len(ranking.fields) != 1:
        return None
    cells, wanted = ranking.vocabulary.cells(ranking.rows, ranking.fields[0]), number_in(value)
    if cells.numbers is not None and wanted is not None:
        return ranking.rows.take([cells.numbers.index(wanted)] if wanted in cells.numbers else [])
    plain = value if wanted is None else split(wanted)[0]
    same = (at for at, cell in enumerate(cells.values) if _plain(cell) == plain or cell is value)
    return ranking.rows.take(found) if (found := list(same)) else None


def _plain(cell: Value) -> Value:
    return cell if (number := number_in(cell)) is None else split(number)[0]
