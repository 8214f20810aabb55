-- The best time that each value of each parameter reached, in the last run.
SELECT device_name, sizes, variant, param.key AS parameter, param.value,
       min(median_us) AS best_us, count(*) AS cases
FROM results, json_each(results.params) AS param
WHERE run_id = (SELECT max(run_id) FROM runs) AND status = 'ok'
GROUP BY device_name, size_index, variant, param.key, param.value;
