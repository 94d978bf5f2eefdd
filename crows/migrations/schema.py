"""The database's migrations. A released one is never edited: add the next."""

from crows.migrations.library import Database, Migrations

migrations = Migrations("crows")

_CACHES = ("vectors", "memory_words", "stranger_words", "_sqlite")
NOT_STATE = ("events", "texts", "touches", "checkpoint", "inbox", "private", *_CACHES)
"""The starts of the names of tables that a checkpoint leaves out: the log, caches, and what no rule reads."""

# Columns marked `text` in a comment, and words inside JSON columns, hold the id of a row in `texts`.
_FIRST = """
create table texts (id integer primary key, digest blob not null unique, body text not null, seq integer not null);
create index texts_by_step on texts (seq);
create table events (seq integer primary key, at real not null, type text not null, cause integer, data text not null);
create index events_by_cause on events (cause) where cause is not null;
create table touches (nest integer, list integer, seq integer, primary key (nest, list, seq)) without rowid;
create table checkpoint (id integer primary key, seq integer not null, build text not null);
create table inbox (id integer primary key autoincrement, request text not null, reply text);
create table gestures (platform text, channel text, key text, primary key (platform, channel, key)) without rowid;
create table setup (id integer primary key, seq integer not null references events);
create table private (platform text, key text, value text not null, primary key (platform, key)) without rowid;

create table nests (
    id integer primary key, platform text not null, channel text not null, name text not null,
    direct integer not null, stopped integer not null, approvers text not null, tools text not null,
    at real not null, absent text not null, banter text not null, parked integer not null /* text */,
    told_of_cap text not null, warned_of_cap text not null, standing text not null,
    finished integer not null, watching integer not null, spoke_up_at real not null, repo text not null,
    unique (platform, channel)
);
create table halts (id integer primary key);
create table threads (
    id integer primary key, nest integer not null references nests, message text, root integer,
    list integer, topic integer not null /* text */, spent integer not null, extra integer not null,
    told_empty integer not null, active_at real not null
);
create index threads_by_message on threads (nest, message);
create index threads_spent on threads (nest, active_at) where spent > 0;
create index threads_by_list on threads (list) where list is not null;
create index threads_by_root on threads (root);
create table lines (
    id integer primary key, thread integer not null references threads, speaker text not null,
    person text not null, text integer not null /* text */, kind text not null, judged integer not null,
    answers integer references lines
);
create index lines_by_thread on lines (thread);
create index lines_unjudged on lines (thread) where not judged;
create table debts (
    id integer primary key, thread integer not null references threads, kind text not null, crow text not null,
    line integer references lines, request integer references lines, quote integer not null /* text */,
    suspected integer not null, back_to integer references threads, nudges integer not null, state text not null
);
create index debts_by_thread on debts (thread, crow);
create index debts_unsettled on debts (state, thread) where state in ('open', 'stalled', 'parked');
create table debates (
    id integer primary key, nest integer not null references nests, thread integer not null references threads,
    requester text not null, request integer not null /* text */, question integer not null /* text */,
    rounds integer not null, sides text not null, over integer not null
);
create index debates_by_thread on debates (thread);
create index debates_running on debates (nest) where not over;
create table debate_turns (
    id integer primary key, debate integer not null references debates, phase text not null, round integer not null,
    crow text not null, state text not null, text integer not null /* text */, debt integer references debts
);
create index debate_turns_by_debate on debate_turns (debate);
create index debate_turns_by_debt on debate_turns (debt);
create table presence (nest integer, person text, at real not null, primary key (nest, person)) without rowid;
create table reshuffle (id integer primary key, seq integer not null references events);
create table versions (
    id integer primary key, crow text not null, what text not null, by text not null, at real not null,
    last_item integer not null, undone integer not null
);
create table proposals (
    id integer primary key, nest integer not null references nests, thread integer references threads,
    crow text not null, title text not null, details integer not null /* text */, plan text not null,
    for_owner integer not null, lapsed integer not null
);
create table choices (
    id integer primary key, nest integer not null references nests, thread integer references threads, item integer,
    requester text not null, crow text not null, offer text not null, post integer references posts,
    chosen text not null, by text not null
);
create index choices_open on choices (nest) where chosen = '';

create table posts (
    id integer primary key, nest integer not null references nests, thread integer references threads,
    list integer, item integer, speaker text not null, note text, live text, subject integer, ping text,
    at real not null, state text not null, rank integer not null, turn integer not null,
    version integer not null, held integer not null, message text, link text not null
);
create index posts_waiting on posts (nest, rank, turn) where state = 'waiting';
create index posts_failed on posts (nest) where state = 'failed';
create index posts_by_thread on posts (thread, at);
create index posts_by_turn on posts (turn);
create table messages (
    nest integer, message text, post integer not null references posts, primary key (nest, message)
) without rowid;
create table jobs (
    id integer primary key, nest integer not null references nests, list integer, item integer,
    thread integer, kind text not null, brief text not null, lane text not null, rank integer not null,
    once integer not null, state text not null
);
create index jobs_open on jobs (lane, rank, id) where state in ('queued', 'begun');
create index jobs_by_item on jobs (item);
create index jobs_by_thread on jobs (thread) where thread is not null;
create table deadlines (kind text, subject integer, at real not null, primary key (kind, subject)) without rowid;
create index deadlines_by_time on deadlines (at);

create table lists (
    id integer primary key, nest integer not null references nests, requester text not null,
    title integer not null /* text */, context integer not null /* text */, digest text not null,
    skipped integer not null, at real not null,
    state text not null, question integer not null /* text */, board integer references posts,
    thread integer references threads, linked integer not null, reported integer not null,
    parent integer references items
);
create index lists_by_parent on lists (parent) where parent is not null;
create index lists_by_nest on lists (nest);
create index lists_by_digest on lists (nest, digest);
create table items (
    id integer primary key, list integer not null references lists, nest integer not null references nests,
    number integer not null, title integer not null /* text */, notes integer not null /* text */,
    state text not null, block text, reason integer not null /* text */, kind text, priority integer not null,
    topic integer not null /* text */, tool text not null, advice integer not null /* text */,
    owner text not null, helper text not null, reviewer text not null, thread integer references threads,
    result integer not null /* text */, left_for_person integer not null /* text */,
    remark integer not null /* text */, unreviewed integer not null,
    file text not null, post integer references posts, turns integer not null, failed_reviews integer not null,
    merged_into integer references items, woken integer not null, recalled text not null,
    craft text not null, unique (list, number)
);
create index items_by_state on items (list, state, priority, number);
create index items_parked on items (state) where block = 'cap';
create index items_by_owner on items (owner, state);
create index items_by_nest on items (nest, state);
create table needs (item integer references items, needs integer references items, primary key (item, needs))
    without rowid;
create index needs_by_needed on needs (needs);
create table steps (
    id integer primary key, item integer not null references items, kind text not null, who text not null,
    text integer not null /* text */
);
create index steps_by_item on steps (item);
create table actions (
    id integer primary key, item integer not null references items, crow text not null, tool text not null,
    effect text not null, arguments integer not null /* text */, shown integer not null /* text */,
    why integer not null /* text */,
    more_to_do integer not null, state text not null, output integer not null /* text */,
    shortfall integer not null /* text */, recent integer not null, refused_at real,
    address integer not null /* text */, opened text not null, found text not null
);
create table attachments (
    id integer primary key, list integer references lists, thread integer references threads, line integer not null,
    path integer not null /* text */, text integer not null /* text */
);
create index attachments_by_list on attachments (list);
create index attachments_by_thread on attachments (thread);
create index actions_by_item on actions (item);
create index actions_by_arguments on actions (arguments);
create table approvals (
    id integer primary key, action integer references actions, item integer references items,
    proposal integer references proposals, requester text not null,
    nest integer not null references nests, card integer references posts, verdict text not null, deadline real,
    closed_at real, by text not null, reason integer not null /* text */
);
create index approvals_pending on approvals (nest) where verdict = 'pending';
create index approvals_of_proposals on approvals (nest, proposal) where proposal is not null;
create index approvals_by_item on approvals (item);

create table spend (
    day text, nest integer, list integer, calls integer not null, input_tokens integer not null,
    output_tokens integer not null, dollars real not null, unpriced integer not null, primary key (day, nest, list)
) without rowid;
create index spend_by_list on spend (list);
create table memories (
    id integer primary key autoincrement, nest integer not null references nests, kind text not null,
    text integer not null /* text */, about integer not null /* text */, source integer not null /* text */,
    list integer references lists, shared integer not null
);
create index memories_by_nest on memories (nest, kind);
create index memories_shared on memories (kind) where shared;
create virtual table memory_words using fts5 (body, tokenize = 'porter unicode61 remove_diacritics 2');
create table vectors (memory integer primary key references memories on delete cascade, vector blob not null);
create table landings (
    id integer primary key, nest integer not null references nests, list integer, item integer,
    post integer references posts, crow text not null, about integer not null /* text */, at real not null,
    signal text not null, by text not null, words integer not null /* text */, measured integer not null
);
create index landings_by_post on landings (post);
create index landings_by_item on landings (item);
create index landings_by_nest on landings (nest, at);
create table overheard (
    id integer primary key autoincrement, nest integer not null references nests, said text not null
);
create index overheard_by_nest on overheard (nest);
create table routines (
    id integer primary key autoincrement, nest integer not null references nests, requester text not null,
    schedule text not null, zone text not null, text integer not null /* text */, last_list integer references lists
);
create table zones (platform text, person text, zone text not null, primary key (platform, person)) without rowid;
create table builds (
    id integer primary key, item integer not null unique references items, repo text not null, phase text not null,
    base text not null, tip text not null, plan integer not null /* text */,
    heard integer not null, tasks integer references lists, "commit" text not null, published text not null,
    merged text not null, offered text not null, unpushed integer not null
);
create table tasks (
    id integer primary key, item integer not null unique references items, build integer not null references builds,
    paths text not null, "check" integer not null /* text */, stage text not null, start text not null,
    "commit" text not null, diff integer not null /* text */, accepted text not null
);
create index tasks_by_build on tasks (build);
create table cases (id integer primary key, crow text not null, body integer not null /* text */, unique (crow, body));
create table runs (
    id integer primary key, nest integer not null references nests, thread integer references threads,
    requester text not null, crow text not null, live text not null, basis integer not null, state text not null,
    question text not null, budget integer not null, spent integer not null, planned integer not null,
    board integer references posts, job integer, winner integer, proposal integer references proposals
);
create index runs_by_job on runs (job);
create table variants (
    id integer primary key, run integer not null references runs, number integer not null, round integer not null,
    changes integer not null /* text */, pattern integer not null /* text */, unique (run, number)
);
create table scores (
    id integer primary key, run integer not null references runs, variant integer not null, list integer,
    rollout text not null
);
create index scores_by_run on scores (run, variant);
create table trials (
    id integer primary key, crow text not null unique, run integer not null, changes text not null,
    after_item integer not null
);
create table payments (
    id integer primary key, item integer not null references items, nest integer not null references nests,
    action integer not null references actions, halted integer not null,
    payee text not null, address text not null, cluster text not null, lamports integer not null, by text not null,
    at real not null, day text not null, state text not null, signed text, checks integer not null
);
create index payments_by_day on payments (day);
create table oversight (
    id integer primary key, nest integer not null references nests, owner text not null, since real not null,
    cursors text not null, paging integer not null, told text not null
);
create table heard (
    id integer primary key, post text not null, origin text not null unique, author text not null,
    handle text not null, feed text not null, nest integer not null references nests, at real not null,
    state text not null, feedback integer not null /* text */, proposal integer references proposals,
    sifted integer not null, not_before real not null, forgotten integer not null
);
create index heard_kept on heard (at) where not forgotten;
create index heard_by_state on heard (state);
create index heard_by_proposal on heard (proposal) where proposal is not null;
create table public_posts (
    id integer primary key, nest integer not null references nests, list integer, item integer,
    heard integer references heard, text integer not null /* text */, at real not null, day text not null,
    state text not null, post text not null, looks integer not null, metrics text
);
create index public_posts_by_day on public_posts (day);
create table public_days (day text primary key, reads integer not null, drafts integer not null) without rowid;
create table opt_outs (who text primary key, handle text not null) without rowid;
create table stranger_words (post text primary key, at real not null, body text not null) without rowid;
create table extensions (day text primary key, times integer not null) without rowid;
"""


@migrations()
def m001_first(db: Database) -> None:
    for statement in _FIRST.split(";")[:-1]:  # executescript would commit the migration's transaction
        db.execute(statement)


# SQLite cannot lift a `not null`, so `actions` is made again. The rows that refer to it are checked at the commit.
_SECOND = """
pragma defer_foreign_keys = on;
create table actions_before as select * from actions;
drop table actions;
create table actions (
    id integer primary key, item integer references items, crow text not null, tool text not null,
    effect text not null, arguments integer not null /* text */, shown integer not null /* text */,
    why integer not null /* text */, more_to_do integer not null, state text not null,
    output integer not null /* text */, shortfall integer not null /* text */, recent integer not null, refused_at real,
    address integer not null /* text */, opened text not null, found text not null,
    thread integer references threads, check ((item is null) != (thread is null))
);
insert into actions select *, null from actions_before;
drop table actions_before;
create index actions_by_item on actions (item);
create index actions_by_thread on actions (thread) where thread is not null;
create index actions_by_arguments on actions (arguments);
alter table items add column role text not null default '';
update items set role = 'builder ' || number where craft = 'task';
"""


@migrations()
def m002_hosts(db: Database) -> None:
    """An action belongs to an item or a thread, and an item holds its crow's role."""
    _run(db, _SECOND)


def _run(db: Database, script: str) -> None:
    for statement in script.split(";")[:-1]:
        db.execute(statement)


_THIRD = """
create table waits (
    id integer primary key, nest integer not null references nests, kind text not null, why text,
    held integer not null, told integer not null, unique (nest, kind)
);
create table calls (
    id integer primary key, item integer references items, thread integer references threads, crow text not null,
    move text not null
);
create index calls_item on calls (item);
alter table steps add column call text not null default '';
alter table actions add column call text not null default '';
alter table nests add column cap_tokens integer;
alter table nests add column cap_dollars real;
create table warnings (day text, about text, primary key (day, about)) without rowid;
"""


@migrations()
def m003_providers(db: Database) -> None:
    """Jobs can wait for a provider, a tool's outcome is tied to the model's call, and a nest can have its own cap."""
    _run(db, _THIRD)


_FOURTH = """
create table talks (
    id integer primary key, nest integer not null references nests, thread integer not null references threads,
    list integer, crow text not null, requester text, job integer not null, line integer not null,
    at real not null, turns integer not null, may_ask integer not null
);
create index talks_by_thread on talks (thread);
create table read_back (
    id integer primary key, thread integer not null references threads, message text not null,
    speaker integer not null /* text */, text integer not null /* text */, line integer not null, at real not null,
    unique (thread, message)
);
create table steps_after (
    id integer primary key, item integer references items, kind text not null, who text not null,
    text integer not null /* text */, call text not null, talk integer references talks, summed integer not null,
    check ((item is null) != (talk is null))
);
insert into steps_after select id, item, kind, who, text, call, null, 0 from steps;
drop table steps;
alter table steps_after rename to steps;
create index steps_by_item on steps (item);
create index steps_by_talk on steps (talk) where talk is not null;
alter table actions add column talk integer references talks;
alter table actions add column files text not null default '[]';
alter table actions add column offers text not null default '[]';
create index actions_by_talk on actions (talk) where talk is not null;
alter table calls add column talk integer references talks;
alter table attachments add column name integer not null default 0 /* text */;
alter table attachments add column kind text not null default 'text';
alter table attachments add column about text not null default '';
alter table attachments add column digest text not null default '';
alter table attachments add column pictures text not null default '[]';
alter table attachments add column fault integer not null default 0 /* text */;
alter table attachments add column unseen integer not null default 0;
alter table posts add column file text;
alter table lines add column message text;
alter table lines add column at real not null default 0;
alter table threads add column summary integer not null default 0 /* text */;
alter table threads add column summed_to integer not null default 0;
alter table items add column began_at real;
alter table nests add column reads integer not null default 1;
"""


@migrations()
def m004_hands(db: Database) -> None:
    """A conversation has steps and tool calls, a thread keeps what was read of it, and files go in and out."""
    _run(db, _FOURTH)


_FIFTH = """
alter table items add column checks text not null default '[]';
alter table items add column checks_due integer not null default 0;
alter table items add column deeds text not null default '[]';
alter table items add column measures text not null default '[]';
alter table items add column drafts integer not null default 0;
alter table items add column best text;
alter table items add column skimmed integer not null default 0;
alter table actions add column deed text not null default '';
alter table actions add column checking integer not null default 0;
"""


@migrations()
def m005_proof(db: Database) -> None:
    """An item has checks and deeds, and a tool call says which deed it does, or that it is the reviewer's."""
    _run(db, _FIFTH)


_SIXTH = """
alter table lists add column report integer references posts;
alter table lists add column people text not null default '[]';
alter table items add column part_of integer references items;
alter table items add column quote integer not null default 0 /* text */;
alter table items add column assignee text;
alter table items add column due text not null default '';
alter table items add column ticked text;
alter table presence add column name text not null default '';
create index posts_by_item on posts (item) where item is not null;
create table reminders (
    id integer primary key autoincrement, nest integer not null references nests, person text not null,
    text integer not null /* text */, zone text not null, at real not null, thread integer references threads,
    item integer references items, is_due integer not null
);
"""


@migrations()
def m006_living(db: Database) -> None:
    """People tick, assign and break up items, and are reminded. A report is redrawn."""
    _run(db, _SIXTH)


@migrations()
def m007_untried(db: Database) -> None:
    """A nest's paid work can wait until its channel has taken a post."""
    _run(db, "alter table nests add column untried integer not null default 0;")


_EIGHTH = """
create table restores (id integer primary key, at real not null, as_of real not null, first_card integer not null);
create table doubts (kind text, subject integer, primary key (kind, subject)) without rowid;
alter table reminders add column set_at real not null default 0;
alter table reminders add column fired integer not null default 0;
"""


@migrations()
def m008_recovery(db: Database) -> None:
    """A restore leaves work in doubt, and a reminder outlasts a clock that leaps ahead."""
    _run(db, _EIGHTH)


@migrations()
def m009_stopped_at(db: Database) -> None:
    """A resume that is heard late can be told from one that came after the stop."""
    _run(db, "alter table nests add column stopped_at real not null default 0;")
