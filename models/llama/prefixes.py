"""Keeps evaluated prefixes in llama.cpp's sequences, so that no token is evaluated twice."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field

from citewell.models.choices import common_length
from citewell.models.llama.native import Context
from citewell.models.llama.states import Parked, SavedStarts, Tokens

# A prompt's own tail is seldom needed again, so it ages this much faster than a prefix others used.
_TAIL_AGEING = 8
_CHANCE = 4  # Unrelated tails may open with this many of the same tokens.
_WORTH_PARKING = 160  # Fewer idle cells cost less time than copying them out does.
_WORTH_RESTORING = 24


@dataclass(eq=False)
class Slot:
    """What one sequence holds."""

    id: int
    tokens: list[int] = field(default_factory=list)
    cells: list[int] = field(default_factory=list)
    """An identity for each token's cache cell; slots that share a prefix share these."""
    inherited: int = 0
    prompt_length: int = 0
    last_used: int = 0
    busy: bool = False


class PrefixCache:
    def __init__(self, context: Context, starts: SavedStarts | None = None) -> None:
        self._context, self._starts, self._parked = context, starts, Parked(context.size)
        self._slots = [Slot(number) for number in range(context.sequences)]
        self._cell_ids = itertools.count()
        self._clock = 0

    def claim(self, tokens: Sequence[int], spare: int = 0) -> Slot | None:
        """A busy slot that holds the longest known start of `tokens`, with room for the rest and `spare` more.

        The last token is always left to evaluate, since its logits are wanted. None when busy slots take the room.
        """
        idle = [slot for slot in self._slots if not slot.busy]
        source = max(self._slots, key=lambda slot: (self._reusable(slot, tokens), not slot.busy, slot.last_used))
        known = self._reusable(source, tokens)
        pinned = set(source.cells[:known]).union(*(slot.cells for slot in self._slots if slot.busy))
        if not idle or len(pinned) + len(tokens) - known + spare > self._context.size:
            return None
        self._clock += 1
        # Text that was generated may be split into other tokens when it returns as a prompt.
        if source in idle and known >= source.prompt_length - 2 and known >= source.inherited:
            slot = source
            self.cut(slot, known)
        else:
            slot = min(idle, key=self._worth_keeping)
            if slot is source:
                self.cut(slot, known)
            else:
                self.cut(slot, 0)
                if known:
                    self._context.share(source.id, slot.id, known)
                slot.tokens, slot.cells = source.tokens[:known], source.cells[:known]
            slot.inherited = known
        slot.busy, slot.last_used, slot.prompt_length = True, self._clock, len(tokens)
        self.make_room(len(tokens) - len(slot.tokens))
        return slot

    def prepare(self, coming: Sequence[tuple[Sequence[int], Tokens]]) -> None:
        """For these prompts, each with its fixed start. Attention pays for every cell, so those of no use go."""
        self._forget_tails([tokens for tokens, _ in coming])
        if not self._context.can_rewind:
            return
        useful: set[int] = set()
        wanted: dict[Tokens, tuple[bytearray | None, int]] = {}
        for tokens, start in coming:
            source = max(self._slots, key=lambda slot: (self._reusable(slot, tokens), slot.last_used))
            known = self._reusable(source, tokens)
            on_disk = [start] if self._starts and start and self._starts.holds(start) else []
            saved = max([*on_disk, *self._parked], key=lambda each: self._restorable(each, tokens), default=())
            if self._restorable(saved, tokens) < known + _WORTH_RESTORING:
                useful.update(source.cells[:known])
            else:
                wanted[saved] = self._parked.get(saved), len(start)
        self._park_all_but(useful)
        for saved, (state, fixed) in wanted.items():
            self._restore(saved, state, fixed, max(common_length(saved, tokens) for tokens, _ in coming))

    def keep_start(self, slot: Slot, start: Tokens) -> None:
        """Of the prompt that the slot has just evaluated."""
        if self._starts and start and self._context.can_rewind:
            slot.inherited = max(slot.inherited, len(start))
            if not self._starts.holds(start) and self._context.can_continue(slot.id, len(start)):
                self._starts.write(start, self._context.state(slot.id, len(start)))

    def _park_all_but(self, useful: set[int]) -> None:
        if len(set().union(*(slot.cells for slot in self._slots)) - useful) < _WORTH_PARKING:
            return
        for slot in sorted(self._slots, key=lambda slot: slot.last_used):
            kept, tokens = sum(cell in useful for cell in slot.cells), tuple(slot.tokens)
            if len(tokens) < 2 * kept:  # A short tail, of a program whose turn will come again.
                continue
            if len(tokens) - kept >= _WORTH_RESTORING:
                self._park(slot)
            self.cut(slot, kept)

    def _park(self, slot: Slot) -> None:
        tokens = tuple(slot.tokens)
        if not (self._parked.holds(tokens) or (self._starts and self._starts.holds(tokens))):
            self._parked.make_room(len(tokens))
            self._parked[tokens] = self._context.state(slot.id, len(tokens))

    def _restore(self, tokens: Tokens, state: bytearray | None, fixed: int, length: int) -> None:
        """The first `length` tokens of a parked state, or else of the one on disk."""
        slot = min(self._slots, key=self._worth_keeping)
        self.cut(slot, 0)
        self.make_room(len(tokens))
        state = state or (self._starts.read(tokens) if self._starts else None)
        if state and self._context.restore(slot.id, state):
            self.record(slot, tokens)
            self.cut(slot, length)
            slot.inherited, slot.prompt_length, slot.last_used = min(fixed, length), length, self._clock
        elif self._starts:
            self._starts.forget(tokens)

    def _forget_tails(self, coming: Sequence[Sequence[int]]) -> None:
        """The short ones that no coming prompt goes on from."""
        for slot in self._slots:
            is_short = slot.inherited < len(slot.tokens) < 2 * slot.inherited
            if is_short and all(common_length(slot.tokens, tokens) <= slot.inherited + _CHANCE for tokens in coming):
                # It may be evidence, which is wanted again once a short prompt has had its turn.
                if len(slot.tokens) - slot.inherited >= _WORTH_PARKING and self._context.can_rewind:
                    self._park(slot)
                self.cut(slot, slot.inherited)

    def make_room(self, wanted: int) -> bool:
        """Forgets idle slots, the stalest first, until `wanted` cells are free."""
        if sum(len(slot.cells) for slot in self._slots) + wanted <= self._context.size:
            return True
        while len(set().union(*(slot.cells for slot in self._slots))) + wanted > self._context.size:
            idle = [slot for slot in self._slots if slot.tokens and not slot.busy]
            if not idle:
                return False
            slot = max(idle, key=self._staleness)
            self.cut(slot, slot.inherited if len(slot.tokens) > slot.inherited else 0)
        return True

    def record(self, slot: Slot, tokens: Sequence[int]) -> None:
        slot.tokens += tokens
        slot.cells += itertools.islice(self._cell_ids, len(tokens))

    def cut(self, slot: Slot, length: int) -> None:
        if not self._context.cut(slot.id, length):
            length = 0
            self._context.cut(slot.id, 0)
        del slot.tokens[length:], slot.cells[length:]
        slot.inherited = min(slot.inherited, length)

    def release_all(self) -> None:
        """Also drops whatever an interrupted batch left behind."""
        for slot in self._slots:
            if slot.busy:
                self.cut(slot, len(slot.tokens))
                slot.busy = False

    def _reusable(self, slot: Slot, tokens: Sequence[int]) -> int:
        known = min(common_length(slot.tokens, tokens), len(tokens) - 1)
        can_cut = self._context.can_rewind or known == len(slot.tokens)
        return known if can_cut and self._context.can_continue(slot.id, known) else 0

    def _restorable(self, saved: Tokens, tokens: Sequence[int]) -> int:
        """A state that is longer than a sliding window holds only the last window, so it cannot be cut back."""
        known = common_length(saved, tokens)
        return 0 if 0 < self._context.window < len(saved) and known < len(saved) - 1 else known

    def _staleness(self, slot: Slot) -> int:
        return (self._clock - slot.last_used + 1) * (_TAIL_AGEING if len(slot.tokens) > slot.inherited else 1)

    def _worth_keeping(self, slot: Slot) -> tuple[bool, bool, int]:
        """Empty slots go first, then those whose inherited prefix a newer slot holds too."""
        last = slice(max(slot.inherited - 1, 0), max(slot.inherited, 1))
        repeated = any(
            other.last_used > slot.last_used and other.cells[last] == slot.cells[last] for other in self._slots
        )
        return bool(slot.tokens), not repeated, slot.last_used
