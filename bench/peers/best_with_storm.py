"""Best play for one player in Storm. Usage: best_with_storm.py boss SIZE. Prints the edge and seconds."""

import sys
import tempfile
import time
from fractions import Fraction as F

import stormpy
from peers.with_storm import command, dice, mix


def boss(hp: int) -> str:
    """A round has three phases: the ogre winds up or not, the hero acts, and the ogre strikes."""
    nothing, cooling = {0: F(1)}, "(cooldown'=max(cooldown-1,0))"
    acts, strikes = "phase=1", "phase=2 & ogre>0"

    def hurt(amount: object) -> str:
        return f"(hero'=max(hero-{amount},0))&(up'=0)&(phase'=0)"

    def dealt(amount: int) -> str:
        return f"(ogre'=max(ogre-{amount},0))&(phase'=2)"

    commands = [
        command("phase=0 & hero>0", {0: F(7, 10), 1: F(3, 10)}, lambda up: f"(up'={up})&(phase'=1)"),
        command(acts, mix((F(9, 10), dice(1, 6, 2)), (F(1, 10), nothing)), lambda by: f"{dealt(by)}&{cooling}"),
        command(
            f"{acts} & cooldown=0",
            mix((F(3, 5), dice(2, 8, 2)), (F(2, 5), nothing)),
            lambda by: f"{dealt(by)}&(cooldown'=2)",
        ),
        f"[] {acts} -> {hurt('4*up')}&{cooling};",
        f"[] {acts} & potions>0 -> (hero'=min(hero+{hp // 5},{hp}))&(potions'=potions-1)&(phase'=2)&{cooling};",
        command(f"{strikes} & up=1", dice(2, 6, 4), hurt),
        command(f"{strikes} & up=0", mix((F(7, 10), dice(1, 4)), (F(3, 10), nothing)), hurt),
    ]
    fighters = f"hero:[0..{hp}] init {hp}; ogre:[0..{2 * hp}] init {2 * hp};"
    return "\n".join([fighters, "potions:[0..2] init 2; cooldown:[0..2]; up:[0..1]; phase:[0..2];", *commands])


def answer(module: str, question: str, in_fractions: bool = False, rewards: str = "") -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".nm") as file:
        file.write(f"mdp\nmodule m\n{module}\nendmodule\n{rewards}\n")
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    query = stormpy.parse_properties(question, program)
    model = stormpy.build_model[stormpy.Rational if in_fractions else float](program, query)
    result = stormpy.model_checking(model, query[0], only_initial_states=True)
    return float(F(str(result.get_value(model.initial_states[0]))))


if __name__ == "__main__":
    module, began = boss(int(sys.argv[2])), time.perf_counter()
    print(2 * answer(module, "Pmax=? [F ogre=0]") - 1, time.perf_counter() - began)
