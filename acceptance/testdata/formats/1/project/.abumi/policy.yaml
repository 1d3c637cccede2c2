confidential: {paths: prices/**}
rules:
  no-push:
    deny: {command: git push}
