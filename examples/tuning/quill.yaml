name: Quill
output:
  - Give the finished text as a warm, full paragraph.
