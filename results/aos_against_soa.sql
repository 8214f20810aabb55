-- Array of structures against structure of arrays, in every run of the triangles kernel.
SELECT *, round(soa_gb_per_s / aos_gb_per_s, 2) AS soa_over_aos
FROM (SELECT run_id, device_name, sizes,
             max(gb_per_s) FILTER (WHERE variant = 'aos') AS aos_gb_per_s,
             max(gb_per_s) FILTER (WHERE variant = 'soa') AS soa_gb_per_s
      FROM results
      WHERE kernel = 'triangles'
      GROUP BY run_id, device_name, size_index);
