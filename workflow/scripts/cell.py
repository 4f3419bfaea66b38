from chaoswf.files import write_netcdf
from chaoswf.study.jobs.cubes import lone_cell, sweep_cube
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.settings.study import check_fits

with running(snakemake) as store:
    series, sweep = snakemake.params.series, snakemake.params.sweep
    file = SeriesFile(snakemake.input.series)
    check_fits(sweep, file.length, series.test, series.horizon)
    cube, count = sweep_cube(series, sweep, file, store, snakemake.threads)
    print(count)
    write_netcdf(lone_cell(cube), snakemake.output[0])
