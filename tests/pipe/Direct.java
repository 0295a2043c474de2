import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.util.Random;

/** Calls Guava as cost.cpp does through the pipe, and prints each round's nanoseconds a key. */
public final class Direct {
  private static final int KEYS = 100_000, ROUNDS = 60;

  private static byte[][] keys(Random random) {
    byte[][] keys = new byte[KEYS][8];
    for (byte[] key : keys) random.nextBytes(key);
    return keys;
  }

  private static void insert(BloomFilter<byte[]> filter, byte[][] keys) {
    for (byte[] key : keys) filter.put(key);
  }

  private static int hits(BloomFilter<byte[]> filter, byte[][] keys) {
    int hits = 0;
    for (byte[] key : keys) hits += filter.mightContain(key) ? 1 : 0;
    return hits;
  }

  public static void main(String[] arguments) {
    Random random = new Random(1);
    byte[][] stored = keys(random), absent = keys(random);
    for (int round = 0; round < ROUNDS; round++) {
      BloomFilter<byte[]> filter = BloomFilter.create(Funnels.byteArrayFunnel(), KEYS, 0.01);
      double start = System.nanoTime();
      insert(filter, stored);
      double middle = System.nanoTime();
      int hits = hits(filter, absent);
      double end = System.nanoTime();
      System.out.println((middle - start) / KEYS + " " + (end - middle) / KEYS + " " + hits);
    }
  }
}
