-- Every case of the last run that is within 3% of its size's best, with its resources.
SELECT r.sizes, r.device_name, r.variant, r.params, r.block, r.median_us,
       round(r.median_us / best.median_us, 3) AS ratio, r.registers, r.shared_bytes, r.occupancy
FROM best JOIN results AS r USING (run_id, size_index, device_name)
WHERE run_id = (SELECT max(run_id) FROM runs) AND r.median_us <= 1.03 * best.median_us
ORDER BY r.size_index, r.device_name, r.median_us;
