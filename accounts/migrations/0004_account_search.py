import sys
import unicodedata

from django.db import migrations

# PostgreSQL's `lower` depends on the database's locale, so the function has its own table.
_CASED = {
    letter: letter.casefold()
    for letter in map(chr, range(128, sys.maxunicode // 8))
    if letter.casefold() != letter
    and len(letter.casefold()) == 1
    and unicodedata.is_normalized("NFKD", letter)
} | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}

# The result is cut, because an index entry has a size limit.
FOLD = rf"""
CREATE FUNCTION fold_name(name text) RETURNS text LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
BEGIN
    IF octet_length(name) > length(name) THEN
        name := regexp_replace(normalize(name, NFKD), '[\u0300-\u036f]', '', 'g');
        name := regexp_replace(left(name, 200), '[\u00df\u1e9e]', 'ss', 'g');
        name := translate(name, '{"".join(_CASED)}', '{"".join(_CASED.values())}');
    END IF;
    RETURN left(btrim(lower(name COLLATE "C")), 200);
END $$
"""
# Words end at ASCII spaces and punctuation, so none holds a quote or a backslash.
WORDS = r"""
CREATE FUNCTION name_words(name text) RETURNS tsvector LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN array_to_tsvector(array_remove(regexp_split_to_array(fold_name(name), '[ -/:-@[-`{-~]'), ''))
"""
WORD_INDEX = (
    "CREATE INDEX account_name_words ON accounts_account USING gin (name_words(name))"
    " WITH (gin_pending_list_limit = 256) WHERE name <> ''",
    "ALTER INDEX account_name_words ALTER 1 SET STATISTICS 0",
)
# Each leaves out the accounts that it is not needed for. A person's id that has no capital letter,
# and is ASCII, is found through `account_handle`.
INDEXES = {
    "account_folded_handle": ("handle", r"kind = 'group' OR handle ~ '[^!-@\[-~]'"),
    "account_folded_name": ("name", "name <> ''"),
    "account_folded_last_word": ("split_part(btrim(name), ' ', -1)", "name LIKE '% %'"),
}


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_groups")]

    operations = [
        migrations.RunSQL([FOLD], "DROP FUNCTION fold_name"),
        migrations.RunSQL([WORDS], "DROP FUNCTION name_words"),
        migrations.RunSQL(WORD_INDEX, "DROP INDEX account_name_words"),
        *(
            migrations.RunSQL(
                [
                    f"CREATE INDEX {index} ON accounts_account "
                    f'(kind, (fold_name({text}) COLLATE "C"), id) WHERE {where}',
                    f"ALTER INDEX {index} ALTER 2 SET STATISTICS 0",
                ],
                f"DROP INDEX {index}",
            )
            for index, (text, where) in INDEXES.items()
        ),
    ]
