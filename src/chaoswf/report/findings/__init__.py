"""The five claims of the study, each tested on the cubes by a fixed rule."""
