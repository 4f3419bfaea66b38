from .systems.realisations import simulate as simulate
from .version import __version__ as __version__
from .sweeps.sweep import sweep as sweep
