package search

// sampleQueries have the shape of short queries and no subject in common, so the mean of their
// vectors is that shape alone.
const sampleQueries = `compiler
user account
network socket
release
file format
unit test
memory
button
data export
permission
timer
error
設定
検索
サーバー
画面の表示
削除
ライブラリ
通知
バージョン`

// sampleNotes have the shape of notes and say nothing that a query would ask for.
const sampleNotes = `The second module moved to another folder last week.
We tried both options and kept the simpler one.
This function returns a list, and its caller prints each item.
The team will look at the remaining cases later.
A helper class wraps the old interface.
Most of the values come from a small table.
The tool has three modes, described in its manual.
Someone renamed the field, so the example changed too.
この処理は別の関数にまとめてある。
残りの項目は次回に確認する。`
