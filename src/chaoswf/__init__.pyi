from .series.reading.read import read_series as read_series
from .sweeps.sweep import sweep as sweep
from .systems.realisations import simulate as simulate
from .transfer.function import TransferFunction as TransferFunction
from .transfer.search import identify as identify
from .transfer.tracking import rls as rls
from .transfer.tracking import track as track
from .version import __version__ as __version__
