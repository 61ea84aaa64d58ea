# python agrum.py FOLDER: times the queries of FOLDER/answers.json in pyAgrum. Loading a network is not timed.
import json
import statistics
import sys
import time

import pyagrum as gum

folder = sys.argv[1]


def read(name):
    with open(f"{folder}/{name}.json") as file:
        return json.load(file)


def load(name):
    # From JSON, since the BIF reader rounds to single precision.
    network = gum.BayesNet()
    for node in read(name)["nodes"]:
        network.add(gum.LabelizedVariable(node["name"], "", node["states"]))
        for parent in reversed(node["parents"]):
            network.addArc(parent, node["name"])
        network.cpt(node["name"]).fillWith([p for row in node["table"] for p in row])
    return network


def ask(engine, network, query):
    start = time.perf_counter()
    inference = engine(network)
    inference.setEvidence(query["evidence"])
    inference.addTarget(query["query"])
    marginal = inference.posterior(query["query"]).tolist()
    ms = 1000 * (time.perf_counter() - start)
    return ms, dict(zip(network.variable(query["query"]).labels(), marginal))


queries = read("answers")
networks = {name: load(name) for name in {query["network"] for query in queries}}
results = []
for query in queries:
    runs = [ask(gum.VariableElimination, networks[query["network"]], query) for _ in range(5)]
    results.append({"ms": statistics.median(ms for ms, _ in runs), "marginal": runs[0][1]})
print(json.dumps(results))
