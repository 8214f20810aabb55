-- What failed, with like cases counted together.
SELECT run_id, kernel, variant, status, count(*) AS cases, min(case_id) AS first_case, message
FROM results
WHERE status NOT IN ('ok', 'skipped')
GROUP BY run_id, variant, status
ORDER BY run_id DESC, cases DESC;
