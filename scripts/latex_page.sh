#!/bin/sh
# Builds a two-column page from the runner's files alone: two figures with their captions, and a table.
# It fails if pdflatex warns of anything, or if a font is one that publishers refuse.
# It needs pdflatex with booktabs and pdffonts (on Debian, texlive-latex-recommended and poppler-utils).
#
#     scripts/latex_page.sh RUNNER [DIR]      leaves DIR/page.pdf; DIR is target/latex-page by default
set -eu
runner=${1:?usage: scripts/latex_page.sh RUNNER [DIR]}
out=${2:-target/latex-page}
mkdir -p "$out"

cat > "$out/page.toml" <<'END'
seed = 1
trials = 30
methods = ["ellipsoid", "njw", "qr", "power"]

[graph]
k = 3
cluster_size = 40
p_in = 0.3
p_out = 0.05
hub_p = 0.9
cross_weight = [1e-5, 1e-4, 1e-3, 1e-2, 0.1, 0.5, 1, 2, 3]

[[figure]]
name = "theorem1"
kind = "recovery"
x = "theorem1_ratio"
bins = 10
strict_pdf = true

[[figure]]
name = "residual"
kind = "line"
x = "cross_weight"
y = "residual_norm"
fit = "power"
fit_range = [1e-5, 0.1]
labels = { residual_norm = { math = '\|FU - \bar G\|_2' } }
legend = "upper-left"
strict_pdf = true

[[table]]
name = "accuracy"
values = "ari"
columns = "cross_weight"
where = { cross_weight = [1, 2] }
against = "ellipsoid"
highest = "ari"
END
"$runner" "$out/page.toml" --out "$out/results"

cd "$out"
cat > page.tex <<'END'
\documentclass[twocolumn]{article}
\usepackage[margin=17mm]{geometry}
\usepackage{booktabs,graphicx}
\graphicspath{{results/}}
\begin{document}
\input{results/theorem1}
\input{results/residual}
\input{results/accuracy}
\section*{Results}
\raggedright
Figure~\ref{fig:theorem1} shows recovery, Figure~\ref{fig:residual} the residual, and
Table~\ref{tab:accuracy} the other methods.
\end{document}
END
# The second pass resolves the references.
for _ in 1 2; do
    pdflatex -interaction=nonstopmode -halt-on-error page.tex > /dev/null || { grep -A 4 '^!' page.log; exit 1; }
done
if grep -iE 'warning[: ]|overfull|underfull|missing character' page.log; then
    exit 1
fi
fonts=$(pdffonts page.pdf)
if echo "$fonts" | grep -E 'Type 3|Identity-H'; then
    exit 1
fi
echo "wrote $out/page.pdf"
