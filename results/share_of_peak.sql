-- How near the best cases come to the memory's peak bandwidth. Those that the cache flatters are left out.
SELECT run_id, kernel, device_name, sizes, variant, round(gb_per_s) AS gb_per_s,
       round(100 * gb_per_s / peak_gb_per_s, 1) AS percent_of_peak
FROM best
WHERE gb_per_s IS NOT NULL AND peak_gb_per_s IS NOT NULL AND NOT cache_resident AND NOT over_bus
ORDER BY percent_of_peak DESC;
