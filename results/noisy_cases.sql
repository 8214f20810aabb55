-- Cases to distrust: an interval wider than 2% of the median, not settled, or disturbed.
SELECT run_id, case_id, kernel, variant, sizes, median_us,
       round(100 * (ci_high_us - ci_low_us) / median_us, 1) AS interval_percent, settled, disturbed, throttle
FROM results
WHERE status = 'ok' AND (ci_high_us - ci_low_us > 0.02 * median_us OR NOT settled OR disturbed)
ORDER BY interval_percent DESC;
