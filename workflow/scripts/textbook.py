from chaoswf.files import write_netcdf
from chaoswf.study.jobs.cubes import sweep_cube
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.jobs.textbook import textbook_sweep
from chaoswf.study.settings.chosen import with_suggestion

with running(snakemake) as store:
    series, file = snakemake.params.series, SeriesFile(snakemake.input.series)
    given = snakemake.params.study.sweeps_of(series.name)
    sweeps = [with_suggestion(sweep, snakemake.input.suggestion) for sweep in given]
    sweep = textbook_sweep(sweeps, snakemake.input.diagnostics)
    cube, _ = sweep_cube(series, sweep, file, store, snakemake.threads)
    write_netcdf(cube, snakemake.output[0])
