format: jb-book
root: chapters/index
parts:
  - caption: "Part I: Predicting"
    chapters:
      - file: chapters/02-toy-regression
  - caption: "Part IV: Deciding"
    chapters:
      - file: chapters/15-computers
