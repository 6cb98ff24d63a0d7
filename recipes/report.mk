# make report [CORPUS=PATH] [REPORT=FOLDER] [TEXT=OPTIONS] [TRAIN=OPTIONS] [WORDS=...] [ANALOGY=...]
#
#   CORPUS    files or folders; a lone path may have spaces
#   REPORT    the output folder, with no spaces, and outside CORPUS
#   TEXT      options for reading text, such as "--encoding cp1252 --lemmas french"
#   TRAIN     more options for `train`
#   WORDS     the words for `similar` and `pca`
#   ANALOGY   three words, such as "king man woman"
#
# A change to WORDS or ANALOGY redoes only the questions. Any other change redoes everything.

REPORT ?= out/report
ifeq ($(strip $(CORPUS)),)
report_corpus := corpora/demo.txt
WORDS ?= king queen man woman prince princess boy girl cat dog paris france rome italy
ANALOGY ?= king man woman
else
report_corpus := $(CORPUS)
endif

quote = '$(subst ','\'',$(1))'
# One path, even with spaces in it, if there is such a file; otherwise several, or a pattern.
report_inputs := $(if $(shell test -e $(call quote,$(report_corpus)) && echo one),$(call quote,$(report_corpus)),$(report_corpus))
report_tables := $(addprefix $(REPORT)/,loss.tsv words.txt similar.tsv analogy.tsv tfidf.tsv ppmi.tsv pca.tsv pca.png)
report_models := $(addprefix $(REPORT)/,model.npz tfidf.npz ppmi.npz)

.PHONY: report report-changed
report: $(report_models) $(report_tables) ## Run the six commands on CORPUS, or on the demo, into out/report

# Make cannot see a variable change or a file go, and cannot spell every file's name. So the steps
# depend on these two records, which are written again only when they would be out of date.
list_corpus = { printf '%s\n' $(call quote,$(TEXT) $(TRAIN)); find -L $(report_inputs) -type f | LC_ALL=C sort; }
list_questions = printf '%s\n' $(call quote,$(WORDS)) $(call quote,$(ANALOGY))
differs = $(shell { $(1) | cmp -s - $(2); } 2>/dev/null || echo yes)
named_files = $(foreach file,$(wildcard $(subst =, ,$(TEXT) $(TRAIN))),$(call quote,$(file)))
corpus_is_newer = $(shell find -L $(report_inputs) $(named_files) -type f -newer $(REPORT)/corpus.list 2>/dev/null | head -n 1)

$(REPORT)/corpus.list: $(if $(call differs,$(list_corpus),$(REPORT)/corpus.list)$(corpus_is_newer),report-changed)
	@mkdir -p $(@D)
	@$(list_corpus) $(call into,$@)
	@rm -f $(report_tables)

$(REPORT)/questions.list: $(if $(call differs,$(list_questions),$(REPORT)/questions.list),report-changed)
	@mkdir -p $(@D)
	@$(list_questions) $(call into,$@)
	@rm -f $(REPORT)/{words.txt,similar.tsv,analogy.tsv,pca.tsv,pca.png}

# A pattern rule is how every version of Make says that one recipe writes two files.
%/model.npz %/loss.tsv: %/corpus.list | $(INSTALLED)
	$(W2V) train $(report_inputs) $(TEXT) $(TRAIN) -o $*/model.npz $(call into,$*/loss.tsv)

%/tfidf.npz %/tfidf.tsv: %/corpus.list | $(INSTALLED)
	$(W2V) tfidf $(report_inputs) $(TEXT) -n 5 -o $*/tfidf.npz $(call into,$*/tfidf.tsv)

%/ppmi.npz %/ppmi.tsv: %/corpus.list | $(INSTALLED)
	$(W2V) ppmi $(report_inputs) $(TEXT) -n 100 -o $*/ppmi.npz $(call into,$*/ppmi.tsv)

# With no WORDS, take some that are frequent, but past the articles and prepositions.
$(REPORT)/words.txt: $(REPORT)/model.npz $(REPORT)/questions.list
ifeq ($(strip $(WORDS)),)
	$(W2V) pca -q -m $< --frequent 200 | cut -f1 | tail -n 30 $(call into,$@)
else
	printf '%s\n' $(foreach word,$(WORDS),$(call quote,$(word))) $(call into,$@)
endif

$(REPORT)/similar.tsv: $(REPORT)/words.txt $(REPORT)/model.npz
	$(W2V) similar - -m $(@D)/model.npz < $< $(call into,$@)

# With no ANALOGY, ask: one word is to its nearest neighbour as the next word is to what?
$(REPORT)/analogy.tsv: $(REPORT)/words.txt $(REPORT)/model.npz
ifeq ($(strip $(ANALOGY)),)
	$(W2V) similar - -m $(@D)/model.npz -n 1 < $< \
	  | awk -F'\t' 'NR > 1 { print pair FS $$3 } { pair = $$1 FS $$3 }' \
	  | $(W2V) analogy - -m $(@D)/model.npz -n 3 $(call into,$@)
else
	printf '%s\n' $(call quote,$(ANALOGY)) | $(W2V) analogy - -m $(@D)/model.npz $(call into,$@)
endif

%/pca.png %/pca.tsv: %/words.txt %/model.npz
	$(W2V) pca - -m $*/model.npz --plot $*/pca.png < $< $(call into,$*/pca.tsv)
