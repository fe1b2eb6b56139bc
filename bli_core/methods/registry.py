"""Every method by name. The command line and the app are built on this."""

from bli_core.errors import InputError
from bli_core.methods.base import Method
from bli_core.methods.clbli import CLBLI
from bli_core.methods.combo_eg import CombinationEG
from bli_core.methods.combo_ep import CombinationEP
from bli_core.methods.goat import GOAT
from bli_core.methods.gromov import GromovWasserstein
from bli_core.methods.iter_goat import IterativeGOAT
from bli_core.methods.iter_procrustes import IterativeProcrustes
from bli_core.methods.iter_sgm import IterativeSGM
from bli_core.methods.l1 import L1Refinement
from bli_core.methods.lnmap import LNMap
from bli_core.methods.muse import MUSE
from bli_core.methods.procrustes import Procrustes
from bli_core.methods.rcsls import RCSLS
from bli_core.methods.sgm import SGM
from bli_core.methods.tempered import Tempered
from bli_core.methods.vecmap import VecMap

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        Procrustes,
        SGM,
        GOAT,
        IterativeProcrustes,
        IterativeSGM,
        IterativeGOAT,
        CombinationEP,
        CombinationEG,
        MUSE,
        VecMap,
        RCSLS,
        LNMap,
        L1Refinement,
        CLBLI,
        GromovWasserstein,
        Tempered,
    )
}


def method_named(name: str) -> type[Method]:
    if name not in METHODS:
        raise InputError(f"There is no method {name}. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


def method_label(name: str) -> str:
    """Also for a saved run's method that is not installed here."""
    return METHODS[name].label if name in METHODS else name
