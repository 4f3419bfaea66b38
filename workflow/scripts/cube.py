from chaoswf.files import write_netcdf
from chaoswf.study.jobs.cubes import sweep_cube
from chaoswf.study.jobs.running import running
from chaoswf.study.jobs.series_files import SeriesFile
from chaoswf.study.settings.chosen import with_suggestion

with running(snakemake) as store:
    sweep = with_suggestion(snakemake.params.sweep, snakemake.input.suggestion)
    file = SeriesFile(snakemake.input.series)
    cube, count = sweep_cube(snakemake.params.series, sweep, file, store, snakemake.threads)
    if count.computed:
        print(f"the store had lost cells: {count}")
    write_netcdf(cube, snakemake.output[0])
