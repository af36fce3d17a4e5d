"""Games of Pig between Tiltyard's search, through its C library, and OpenSpiel's `MCTSBot`, which is C++.

Neither has a rating, so both look ahead with random moves. OpenSpiel also lets a player hold before the first roll of a
turn, which never pays, so that roll is made for it.
"""

import ctypes
import random
import time
from ctypes import byref, c_char_p, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path

import pyspiel

LIBRARY = Path(__file__).parents[2] / "target" / "release" / "libtiltyard_c.so"
ROLL = ctypes.CFUNCTYPE(c_int64, c_void_p, c_int64, c_int64)
TARGET = 100
AGAIN, HOLD = 0, 1
# The constant of its own examples.
CURIOSITY = 2.0


class Match:
    """Player 0 is Tiltyard's, and player 1 is OpenSpiel's. They take turns to go first."""

    def __init__(self, rules: Path, look_aheads: tuple[float, int]) -> None:
        self.look_aheads, self.wins, self.picks, self.seconds = look_aheads, [0, 0], [0, 0], [0.0, 0.0]
        self.library, self.dice = ctypes.CDLL(str(LIBRARY)), random.Random(1)
        self.function = self.made("pack_function", self.made("pack_load", bytes(rules)), b"pig")
        self.arguments = self.made("value_parse", b"[%d]" % TARGET)
        self.search = self.made("value_parse", b'{"players": "search:%d"}' % look_aheads[0])
        self.game = pyspiel.load_game("pig", {"winscore": TARGET})
        rollouts = pyspiel.RandomRolloutEvaluator(1, 1)
        self.bot = pyspiel.MCTSBot(self.game, rollouts, CURIOSITY, look_aheads[1], 1000, False, 1, False)

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.library, f"tiltyard_{name}")(*arguments) != 0:
            self.library.tiltyard_message.restype = c_char_p
            raise SystemExit(self.library.tiltyard_message().decode())

    def made(self, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle

    def play(self, games: int) -> None:
        for number in range(games):
            self.wins[(self.winning_side(number) + number) % 2] += 1

    def winning_side(self, number: int) -> int:
        state = self.game.new_initial_state()

        def roll(_: int, low: int, high: int) -> int:
            face = self.dice.randint(low, high)
            state.apply_action(AGAIN)
            state.apply_action(face - 1)
            return face

        callback = ROLL(roll)
        battle = self.made("start_with", self.function, self.arguments, callback, None, c_uint64(number))
        while state.legal_actions() != [HOLD]:
            player, pick, began = (state.current_player() + number) % 2, c_size_t(), time.perf_counter()
            if player == 0:
                self.call("battle_suggest", battle, self.search, None, byref(pick))
            else:
                pick.value = self.bot.step(state)
            self.seconds[player] += time.perf_counter() - began
            self.picks[player] += 1
            if pick.value == HOLD:
                state.apply_action(HOLD)
            self.call("battle_choose", battle, pick, None)
        if self.made("battle_waiting", battle):
            raise SystemExit("the two games of Pig differ")
        self.library.tiltyard_battle_free(battle)
        return int(state.current_player())

    def seconds_for_a_pick(self) -> list[float]:
        return [took / picks for took, picks in zip(self.seconds, self.picks, strict=True)]
