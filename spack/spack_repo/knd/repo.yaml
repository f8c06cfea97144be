repo:
  namespace: knd
  api: v2.0
