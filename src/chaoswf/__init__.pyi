from .series.reading.read import read_series as read_series
from .sweeps.sweep import sweep as sweep
from .systems.realisations import simulate as simulate
from .version import __version__ as __version__
