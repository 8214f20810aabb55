-- The best case against the best baseline, for every run and size.
SELECT best.run_id, best.kernel, best.device_name, best.sizes, best.variant,
       round(min(base.median_us) / best.median_us, 2) AS speed_up
FROM best JOIN results AS base USING (run_id, size_index, device_name)
WHERE base.baseline AND base.status = 'ok'
GROUP BY best.case_id
ORDER BY best.run_id, best.size_index;
