"""The names, descriptions and units of what `diagnose` returns. "{time}" is the unit of `dt`."""

# name: (description, units)
AXES = {
    "lag": ("lag", "samples"),
    "frequency": ("frequency", "cycles per {time}"),
    "m": ("embedding dimension", "1"),
    "radius": ("radius", "standard deviations"),
    "box_size": ("side of a box", "range of the series"),
    "step": ("step of the divergence curves", "1"),
    "surrogate": ("surrogate", "1"),
}

# name: (description, units, axes)
CURVES = {
    "autocorrelation": ("autocorrelation", "1", ("lag",)),
    "mutual_information": ("mutual information", "nats", ("lag",)),
    "power": ("periodogram of the standardised series", "{time}", ("frequency",)),
    "false_neighbours": ("share of nearest neighbours that are false", "1", ("m",)),
    "distant_neighbours": ("share of nearest neighbours that are not near", "1", ("m",)),
    "correlation_sum": ("correlation sum", "1", ("m", "radius")),
    "correlation_slope": ("local slope of the correlation sum", "1", ("m", "radius")),
    "box_count": ("occupied boxes", "1", ("box_size",)),
    "divergence": ("mean log growth of a small perturbation", "nats", ("step",)),
    "neighbour_divergence": ("mean log growth of neighbours' separation", "nats", ("step",)),
    "divergence_time": ("time", "{time}", ("step",)),
    "surrogate_error": ("prediction error of a surrogate", "1", ("surrogate",)),
    "prediction_error": ("prediction error in the surrogate test", "1", ()),
}

# name: (description, units). Each has `_uncertainty` and `_reason` beside it.
ESTIMATES = {
    "tau_acf_zero": ("first zero of the autocorrelation", "samples"),
    "tau_acf_e": ("lag at which the autocorrelation falls to 1/e", "samples"),
    "tau_ami": ("first minimum of the mutual information", "samples"),
    "m_fnn": ("embedding dimension by false neighbours", "1"),
    "period": ("period of the periodogram's peak", "{time}"),
    "peak_interval": ("mean time between peaks", "samples"),
    "box_dimension": ("box-counting dimension", "1"),
    "correlation_dimension": ("correlation dimension", "1"),
    "lyapunov": ("largest Lyapunov exponent", "nats per {time}"),
    "surrogate_p": ("p-value against linear noise", "1"),
}

# The estimates that are slopes, and the units of their `_fit_start` and `_fit_stop`.
FITTED = {
    "box_dimension": AXES["box_size"][1],
    "correlation_dimension": AXES["radius"][1],
    "lyapunov": "{time}",
}

CHOICES = {
    "tau_used": ("delay used", "samples"),
    "m_used": ("embedding dimension used", "1"),
    "theiler": ("Theiler window", "samples"),
    "chaotic": ("whether the series is chaotic", "1"),
    "chaotic_reason": ("reason for the verdict", "1"),
}
