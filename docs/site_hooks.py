"""For MkDocs: a page may link to a file beside docs/, and the site then carries a copy of it."""

import re
from pathlib import Path

_OUTSIDE = re.compile(r"\]\(\.\./([^)#]+)")


def on_files(files, config):
    from mkdocs.structure.files import File  # not at the top, since pytest imports this module too

    root = Path(config.docs_dir).parent
    linked = {path for page in files.documentation_pages() for path in _OUTSIDE.findall(page.content_string)}
    for path in sorted(linked):
        if (root / path).is_file():  # or else MkDocs reports the broken link
            files.append(File.generated(config, path, abs_src_path=str(root / path)))
    return files


def on_page_markdown(markdown, **_):
    sessions = markdown.replace("```python\n>>>", "```pycon\n>>>")  # so that output is not coloured as code
    return _OUTSIDE.sub(r"](\1", sessions)
