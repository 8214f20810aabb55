-- A database that version 1 wrote, as the sqlite3 shell dumps it. Never edit it: every later version must open it.
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE run_records (
  run_id INTEGER PRIMARY KEY,
  uuid TEXT NOT NULL UNIQUE,
  experiment TEXT NOT NULL,
  description TEXT NOT NULL,
  kernel TEXT NOT NULL,
  tag TEXT,
  state TEXT NOT NULL CHECK (state IN ('running', 'complete', 'interrupted')),  -- as last written
  heartbeat INTEGER,  -- Unix time, renewed by the process that is running it
  started_at TEXT NOT NULL,
  finished_at TEXT,
  rerun_of_uuid TEXT,  -- not a number, so that the link outlives export and merge in any order
  host TEXT NOT NULL,
  cpu TEXT NOT NULL,
  os TEXT NOT NULL,
  runner_version TEXT NOT NULL,
  runner_commit TEXT NOT NULL,
  seed INTEGER NOT NULL,
  experiment_file TEXT NOT NULL,
  planned_cases INTEGER,
  recipe TEXT NOT NULL
);
INSERT INTO run_records VALUES(1,'d304c4d6-c8bf-453d-9d13-97148f50214c','sweep','','saxpy','old','complete',1798915986,'2027-01-02T18:53:06.066Z','2027-01-02T18:53:06.109Z',NULL,'node1','Some CPU','Linux','0.1.0','',1,'/home/me/sweep.yaml',NULL,'{}');
CREATE TABLE devices (
  device_id INTEGER PRIMARY KEY,
  label TEXT NOT NULL,
  host TEXT NOT NULL,
  name TEXT NOT NULL,
  uuid TEXT NOT NULL,
  arch TEXT NOT NULL,
  driver TEXT NOT NULL,
  processors INTEGER,
  clock_khz INTEGER,
  memory_clock_khz INTEGER,
  bus_bits INTEGER,
  memory_bytes INTEGER,
  cache_bytes INTEGER,
  peak_gb_per_s REAL,
  peak_gflop_per_s REAL
);
INSERT INTO devices VALUES(1,'cuda:0','node1','Model A','GPU-cuda:0','sm_90','580.1',132,1980000,2619000,5120,85899345920,52428800,2000.0,60000.0);
CREATE TABLE cases (
  case_id INTEGER PRIMARY KEY,
  run_id INTEGER NOT NULL REFERENCES run_records,
  revision INTEGER NOT NULL,  -- how often the row was replaced; merge keeps the later one
  device_id INTEGER NOT NULL REFERENCES devices,
  size_index INTEGER NOT NULL,
  ordinal INTEGER NOT NULL,
  variant TEXT NOT NULL,
  baseline INTEGER NOT NULL,
  sizes TEXT NOT NULL,
  params TEXT NOT NULL,
  declared TEXT NOT NULL,
  block TEXT,
  grid TEXT,
  inputs_hash TEXT NOT NULL,
  status TEXT NOT NULL,
  message TEXT,
  verified INTEGER NOT NULL,
  reference TEXT,
  output_hash TEXT,
  timer TEXT,
  cache TEXT NOT NULL,
  tick_ns REAL NOT NULL,
  samples INTEGER,
  rounds INTEGER,
  median_ns REAL,
  ci_low_ns REAL,
  ci_high_ns REAL,
  min_ns REAL,
  mean_ns REAL,
  max_ns REAL,
  settled INTEGER,
  disturbed INTEGER NOT NULL,
  cache_resident INTEGER NOT NULL,
  bytes REAL,
  flops REAL,
  items REAL,
  joules REAL,
  compiler TEXT,
  compile_options TEXT,
  compile_ms REAL,
  registers INTEGER,
  shared_bytes INTEGER,
  spill_bytes INTEGER,
  occupancy REAL,
  sm_clock_mhz INTEGER,
  temperature_c INTEGER,
  throttle TEXT,
  over_bus INTEGER NOT NULL,
  steps INTEGER,
  UNIQUE (run_id, size_index, ordinal),
  CHECK (status = 'ok' OR median_ns IS NULL)
);
INSERT INTO cases VALUES(1,1,0,1,0,0,'baseline',1,'{"n":1000000}','{}','{"block":"256"}','256','3907','0123456789abcdef0123456789abcdef','ok',NULL,1,'reference','fedcba9876543210fedcba9876543210','cupti','cold',1.0,4,4,20000.0,19963.252275379258207,20036.747724620741792,19980.0,20000.0,20020.0,NULL,0,0,12000000.0,2000000.0,NULL,NULL,'NVRTC 13.0',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO cases VALUES(2,1,0,1,0,1,'tuned',0,'{"n":1000000}','{}','{"block":"64"}','64','15626','0123456789abcdef0123456789abcdef','ok',NULL,1,'reference','fedcba9876543210fedcba9876543210','cupti','cold',1.0,4,4,10000.0,9981.6261376896291039,10018.373862310370896,9990.0,10000.0,10010.0,NULL,0,0,12000000.0,2000000.0,NULL,NULL,'NVRTC 13.0',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL);
INSERT INTO cases VALUES(3,1,0,1,0,2,'tuned',0,'{"n":1000000}','{}','{"block":"512"}','512','1954','0123456789abcdef0123456789abcdef','wrong','y[3] is 1, not 2',0,'reference','fedcba9876543210fedcba9876543210','cupti','cold',1.0,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,0,12000000.0,2000000.0,NULL,NULL,'NVRTC 13.0',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,NULL);
CREATE TABLE sample_records (
  place INTEGER PRIMARY KEY,  -- case_id << 32 | seq
  time_ns INTEGER NOT NULL,
  marks INTEGER NOT NULL  -- final << 34 | round << 2 | disturbed << 1 | warmup
);
INSERT INTO sample_records VALUES(4294967296,180000,1);
INSERT INTO sample_records VALUES(4294967297,20020,4);
INSERT INTO sample_records VALUES(4294967298,19980,8);
INSERT INTO sample_records VALUES(4294967299,20020,12);
INSERT INTO sample_records VALUES(4294967300,19980,16);
INSERT INTO sample_records VALUES(8589934592,90000,1);
INSERT INTO sample_records VALUES(8589934593,10010,4);
INSERT INTO sample_records VALUES(8589934594,9990,8);
INSERT INTO sample_records VALUES(8589934595,10010,12);
INSERT INTO sample_records VALUES(8589934596,9990,16);
INSERT INTO sample_records VALUES(12884901888,9,1);
CREATE TABLE contents (
  hash TEXT PRIMARY KEY,
  size INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO contents VALUES('d7e63d70a4274a69200abc935e624f28',14);
CREATE TABLE chunks (
  hash TEXT NOT NULL REFERENCES contents,
  part INTEGER NOT NULL,
  zstd BLOB NOT NULL,
  UNIQUE (hash, part)
);
INSERT INTO chunks VALUES('d7e63d70a4274a69200abc935e624f28',0,X'28b52ffd240e7100006b65726e656c3a2073617870790a8702775f');
CREATE TABLE files (
  run_id INTEGER NOT NULL REFERENCES run_records,
  name TEXT NOT NULL,
  hash TEXT NOT NULL REFERENCES contents,
  PRIMARY KEY (run_id, name)
) WITHOUT ROWID;
INSERT INTO files VALUES(1,'/home/me/sweep.yaml','d7e63d70a4274a69200abc935e624f28');
CREATE INDEX devices_by_place ON devices (host, label);
CREATE INDEX cases_by_time ON cases (run_id, sizes, device_id, median_ns, ordinal)
  WHERE median_ns IS NOT NULL;
CREATE VIEW runs AS
SELECT run_id, uuid, experiment, tag,
       CASE WHEN state = 'running' AND heartbeat < strftime('%s', 'now') - 30 THEN 'interrupted'
            ELSE state END AS status,
       started_at, host,
       (SELECT run_id FROM run_records AS original WHERE original.uuid = run.rerun_of_uuid) AS rerun_of,
       finished_at, kernel, description, planned_cases, cpu, os, runner_version, runner_commit, seed,
       experiment_file, recipe
FROM run_records AS run;
CREATE VIEW results AS
SELECT c.run_id, case_id, experiment, kernel, variant, label AS device, sizes, params, block, grid,
       status, message, verified, timer, cache, samples,
       median_ns / 1e3 AS median_us, ci_low_ns / 1e3 AS ci_low_us, ci_high_ns / 1e3 AS ci_high_us,
       min_ns / 1e3 AS min_us, mean_ns / 1e3 AS mean_us, max_ns / 1e3 AS max_us,
       nullif(bytes, 0) / median_ns AS gb_per_s,
       nullif(flops, 0) / median_ns AS gflop_per_s,
       nullif(items, 0) * 1e9 / median_ns AS items_per_s,
       output_hash, tag, size_index, ordinal, baseline, declared, inputs_hash, reference,
       tick_ns, rounds, settled, disturbed, cache_resident, over_bus, steps, bytes, flops, items, joules,
       compiler, compile_options, compile_ms, registers, shared_bytes, spill_bytes, occupancy,
       sm_clock_mhz, temperature_c, throttle,
       d.name AS device_name, d.host, nullif(d.uuid, '') AS device_uuid, nullif(arch, '') AS arch,
       nullif(driver, '') AS driver, processors, clock_khz, memory_clock_khz, bus_bits, memory_bytes,
       cache_bytes, peak_gb_per_s, peak_gflop_per_s
FROM cases AS c JOIN run_records USING (run_id) JOIN devices AS d USING (device_id);
CREATE VIEW samples AS
SELECT case_id, place & 0xFFFFFFFF AS seq, (marks >> 2) & 0xFFFFFFFF AS round, marks & 1 AS warmup, time_ns,
       marks >> 34 AS final, (marks >> 1) & 1 AS disturbed
FROM cases CROSS JOIN sample_records ON place BETWEEN case_id << 32 AND (case_id << 32) + 0xFFFFFFFF;
CREATE VIEW best AS
SELECT * FROM results WHERE case_id IN (
  SELECT case_id FROM (
    SELECT case_id, min(median_ns)
    FROM (SELECT run_id, sizes, device_id, case_id, min(median_ns) AS median_ns
          FROM cases WHERE median_ns IS NOT NULL GROUP BY run_id, sizes, device_id)
    JOIN devices USING (device_id)
    GROUP BY run_id, sizes, name));
COMMIT;
PRAGMA application_id = 1380863570;
PRAGMA user_version = 1;
