from django.db import migrations

# The lock makes reading and moving the sequence one step. Raising rolls the inner block back,
# which frees the lock at once instead of at commit; a sequence keeps its new value regardless.
DRAW_IDS = """
CREATE SEQUENCE last_id;
CREATE FUNCTION draw_ids(wanted int) RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    first_id bigint;
BEGIN
    BEGIN
        PERFORM pg_advisory_xact_lock(x'6665656401'::bigint);
        first_id := greatest(
            nextval('last_id'),
            floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint << 20
        );
        PERFORM setval('last_id', first_id + wanted - 1);
        RAISE SQLSTATE 'FS001';
    EXCEPTION WHEN SQLSTATE 'FS001' THEN
        RETURN first_id;
    END;
END $$;
"""

# Jobs live for milliseconds, so dead rows soon outnumber live ones whatever the table's size.
VACUUM_OUTBOX_EARLY = """
ALTER TABLE core_job SET (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000)
"""


class Migration(migrations.Migration):
    dependencies = [("core", "0001_initial")]

    operations = [
        migrations.RunSQL([DRAW_IDS], "DROP FUNCTION draw_ids; DROP SEQUENCE last_id"),
        migrations.RunSQL(VACUUM_OUTBOX_EARLY, migrations.RunSQL.noop),
    ]
