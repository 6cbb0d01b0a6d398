"""Runs the matching SQL on Spark. The job, a JSON file, comes from engine.ts."""

import json
import sys

from pyspark.sql import SparkSession

with open(sys.argv[1], encoding="utf-8") as file:
    job = json.load(file)

builder = SparkSession.builder.appName("surgegate-reconcile").master(job["master"])
for key, value in job["settings"].items():
    builder = builder.config(key, value)
spark = builder.getOrCreate()

for name, files in job["inputs"].items():
    spark.read.parquet(*[f"file://{path}" for path in files]).createOrReplaceTempView(name)

for step in job["steps"]:
    print(f"step {step['name']}", flush=True)
    rows = spark.sql(step["query"])
    if step["isTable"]:
        folder = f"file://{job['folder']}/{step['name']}"
        rows.write.parquet(folder)
        rows = spark.read.parquet(folder)
    rows.createOrReplaceTempView(step["name"])

print("step done", flush=True)
spark.stop()
