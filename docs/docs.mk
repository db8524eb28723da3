# The manual as a site. The docstrings are read from the source, so nothing is compiled.

.PHONY: docs docs-serve

docs: $(VENV)/docs
	$(BIN)/mkdocs build --strict

docs-serve: $(VENV)/docs
	$(BIN)/mkdocs serve

$(VENV)/docs: docs/requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --requirement $<
	touch $@
