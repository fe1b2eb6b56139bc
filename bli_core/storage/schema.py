"""The tables of the index. A new kind of saved thing is a table here, and its queries.

Rows of a table with an `owner` column count towards that owner's allowance. A column that refers to
`files` keeps its file from being deleted. A JSON column is decoded when it is read.
"""

FORMAT = 2

SCHEMA = """
CREATE TABLE files (
    path TEXT NOT NULL PRIMARY KEY,  -- relative to the home
    bytes INTEGER NOT NULL
);
CREATE TABLE languages (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    words INTEGER NOT NULL,
    dimension INTEGER NOT NULL,
    vectors TEXT NOT NULL REFERENCES files,
    notes JSON NOT NULL,
    PRIMARY KEY (owner, name)
);
CREATE TABLE dictionaries (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    source TEXT NOT NULL,  -- no foreign key: a language may be bundled, or removed and added again
    target TEXT NOT NULL,
    pair_count INTEGER NOT NULL,
    digest TEXT NOT NULL,
    notes JSON NOT NULL,
    for_testing BOOLEAN,
    pairs JSON NOT NULL,  -- last, so that listing the other columns never reads it
    PRIMARY KEY (owner, name)
);
CREATE TABLE runs (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    file TEXT NOT NULL REFERENCES files,
    source_vectors TEXT REFERENCES files,  -- this and the rest are null if the file was unreadable
    target_vectors TEXT REFERENCES files,
    saved TEXT,
    task TEXT,
    imported BOOLEAN,
    summary JSON,
    PRIMARY KEY (owner, id)
);
CREATE TABLE projects (
    owner TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    changed INTEGER NOT NULL,  -- nanoseconds since 1970
    words INTEGER NOT NULL DEFAULT 0,  -- this and the rest describe the last build
    file TEXT REFERENCES files,
    source_vectors TEXT REFERENCES files,
    target_vectors TEXT REFERENCES files,
    PRIMARY KEY (owner, source, target)
);
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY,  -- their order
    owner TEXT NOT NULL,
    source TEXT NOT NULL,
    target TEXT NOT NULL,
    kind TEXT NOT NULL,
    pairs JSON NOT NULL,
    FOREIGN KEY (owner, source, target) REFERENCES projects ON DELETE CASCADE
);
CREATE INDEX decisions_by_project ON decisions (owner, source, target);
CREATE TABLE sweeps (
    owner TEXT NOT NULL,
    sweep TEXT NOT NULL,
    request JSON,  -- the last one
    planned_rows INTEGER NOT NULL,
    tests_offered BOOLEAN NOT NULL,
    PRIMARY KEY (owner, sweep)
);
CREATE TABLE sweep_rows (
    id INTEGER PRIMARY KEY,  -- their order
    owner TEXT NOT NULL,
    sweep TEXT NOT NULL,
    key TEXT NOT NULL,
    status TEXT NOT NULL,
    latest BOOLEAN NOT NULL,  -- whether the last request asked for it
    fields JSON NOT NULL,  -- the CSV's columns that are not empty
    UNIQUE (owner, sweep, key),
    FOREIGN KEY (owner, sweep) REFERENCES sweeps ON DELETE CASCADE
);
CREATE TABLE problems (
    owner TEXT NOT NULL,
    message TEXT NOT NULL
);
"""
