"""The observables and every shipped W tagger in one chain, for the start-up of a long one."""

from lundframe import Job, LikelihoodTagger, LundDeclusterer, OnnxTagger, Spra, options

observables = options.load(options.find("options/observables.py")).components()
rescaled = LundDeclusterer("Rescaled", Spra("Spra", observables[0]))
networks = [OnnxTagger(name.title(), rescaled, model=f"w_{name}") for name in ("bdt", "lstm", "tree")]

job = Job(chain=[*observables, LikelihoodTagger("Likelihood", rescaled), *networks])
