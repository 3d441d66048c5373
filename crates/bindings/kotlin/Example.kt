// Uses an export as an app would: checks its vectors, plays and reviews a game, solves a puzzle, cancels a search and
// makes mistakes.

import com.google.gson.JsonObject
import com.google.gson.JsonParser
import java.io.File
import java.util.concurrent.CompletableFuture
import loa.Answer
import loa.Engine
import loa.Game
import loa.LoaException
import loa.MoveAnalysis
import loa.PuzzleAttempt
import loa.PuzzleVerdict
import loa.Reason
import loa.ReviewProgress

fun main(folders: Array<String>) {
    for (folder in folders.map(::File)) {
        // On Android these two come from the app's assets.
        val levels = folder.resolve("levels.json").readText()
        val weights = folder.resolve(JsonParser.parseString(levels).asJsonObject.text("weights")).readBytes()
        Engine(weights, levels).use { engine ->
            checkPositions(engine, folder.resolve("vectors.json").items("positions"))
            checkLevels(engine, folder.resolve("level-vectors.json").items("cases"))
            playGame(engine)
            solvePuzzle(engine)
            cancelSearch(engine)
            makeMistakes(engine, weights)
        }
    }
}

fun playGame(engine: Engine) = Game().use { game ->
    val seed = 7L
    while (game.result() == null) {
        val level = if (game.moves().size % 2 == 0) "hard" else "easy"
        game.play(engine.bestMove(game, level, seed))
    }
    val (winner, reason) = game.result()!!
    println("hard against easy: ${winner ?: "nobody"} wins ($reason) after ${game.moves().joinToString(" ")}")
    check(reason != Reason.PLY_LIMIT)
    expect<LoaException.GameOver> { engine.bestMove(game, "easy", seed) }
    reviewGame(engine, game)
    check(game.undo() != null && game.result() == null)
}

fun reviewGame(engine: Engine, game: Game) {
    var share = 0.0
    val progress = object : ReviewProgress {
        override fun onMove(done: UInt, total: UInt, latest: MoveAnalysis) {
            share = done.toDouble() / total.toDouble()
        }
    }
    val review = engine.analyze(game, 2000u, progress)
    check(share == 1.0 && review.map { it.played } == game.moves())
}

fun solvePuzzle(engine: Engine) {
    PuzzleAttempt("3l4/8/l1L4L/2L2l2/2lLLl2/2lL4/2ll3l/2l1l3 w", listOf("h6e6", "d8d4", "e6c4")).use { attempt ->
        check(attempt.game().use { engine.solve(it) }.answer == Answer.WIN)
        while (!attempt.solved()) {
            val hint = attempt.game().use { engine.hints(it, count = 1u) }.first()
            check(attempt.play(hint.move).verdict != PuzzleVerdict.WRONG)
        }
    }
}

fun checkPositions(engine: Engine, vectors: List<JsonObject>) {
    for (vector in vectors) {
        val fen = vector.text("fen")
        check(Game(fen).use { it.legalMoves() } == vector.texts("legal_moves")) { "the legal moves differ in $fen" }
        check(engine.evaluate(fen) == vector["evaluation"].asInt) { "the evaluation differs in $fen" }
    }
    println("${vectors.size} positions agree")
}

fun checkLevels(engine: Engine, vectors: List<JsonObject>) {
    for (vector in vectors) {
        Game(vector.text("start"), vector.text("rules")).use { game ->
            vector.texts("moves").forEach(game::play)
            val move = engine.bestMove(game, vector.text("level"), vector["seed"].asLong)
            check(move == vector.text("best_move")) { "$move was played in $vector" }
        }
    }
    println("${vectors.size} levels' moves agree")
}

fun cancelSearch(engine: Engine) = Game().use { game ->
    val search = CompletableFuture.runAsync { expect<LoaException.Cancelled> { engine.bestMove(game, "expert", 0) } }
    while (!search.isDone) {
        engine.cancel()
        Thread.sleep(10)
    }
    search.join()
    check(engine.bestMove(game, "easy", 0) in game.legalMoves())
}

fun makeMistakes(engine: Engine, weights: ByteArray) = Game().use { game ->
    expect<LoaException.IllegalMove> { game.play("b1b2") }
    expect<LoaException.InvalidPosition> { engine.evaluate("8/8 w") }
    expect<LoaException.UnknownLevel> { engine.bestMove(game, "brutal", 0) }
    expect<LoaException.InvalidExport> { Engine(weights.copyOf(weights.size / 2)) }
}

inline fun <reified E : LoaException> expect(call: () -> Unit) {
    val thrown = runCatching(call).exceptionOrNull()
    check(thrown is E) { "expected ${E::class.simpleName}, but got $thrown" }
}

fun File.items(key: String) =
    JsonParser.parseString(readText()).asJsonObject[key].asJsonArray.map { it.asJsonObject }.also {
        check(it.isNotEmpty()) { "$this has no $key" }
    }

fun JsonObject.text(key: String): String = this[key].asString

fun JsonObject.texts(key: String) = this[key].asJsonArray.map { it.asString }
